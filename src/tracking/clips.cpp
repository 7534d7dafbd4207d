#include "tracking/clips.h"

#include "compile/executable.h"
#include "graph/kernels.h"

namespace motesmith {

Bytes samples_of(const Clip& clip, const Program& program) {
  const TensorType& type = program.entry(kPushEntry).graph.inputs.at(0)->type;
  Bytes samples;
  for (int frame = clip.first; frame < clip.end; ++frame) {
    std::vector<float> rows;
    for (const Box& box : clip.sequence->detections[frame])
      rows.insert(rows.end(),
                  {static_cast<float>(box.left), static_cast<float>(box.top), static_cast<float>(box.width),
                   static_cast<float>(box.height), static_cast<float>(box.score)});
    rows.resize(type.count());
    const Bytes sample = type.element == Element::u8 ? clip.sequence->frames[frame] : to_bytes(rows);
    samples.insert(samples.end(), sample.begin(), sample.end());
  }
  return samples;
}

Boxes tracks_in(const Clip& clip, const Program& program, const StreamRunner& run) {
  const std::vector<float> results = run(samples_of(clip, program), {});
  const size_t width = program.entry(kFollowEntry).graph.outputs.at(0)->type.count();
  const double across = clip.sequence->across, down = clip.sequence->down;
  Boxes tracks(results.size() / width);
  for (size_t at = 0; at < results.size(); at += MS_REPORT) {
    const float* row = &results[at];
    if (row[0] != 0)
      tracks[at / width].push_back(
          {static_cast<int>(row[0]), row[1] * across, row[2] * down, row[3] * across, row[4] * down, row[5]});
  }
  return tracks;
}

}  // namespace motesmith
