#include "tracking/clips.h"

#include "compile/executable.h"
#include "compile/interpreter.h"
#include "graph/kernels.h"

namespace motesmith {
namespace {

constexpr int kLeadInFrames = 100;

Clip busiest_part(const Clip& clip, int frames) {
  Clip best{clip.sequence, clip.first, std::min(clip.end, clip.first + frames)};
  const auto boxes = [&](int frame) {
    return clip.sequence->truth[frame].size() + clip.sequence->detections[frame].size();
  };
  for (int end = best.end; end <= clip.end; ++end) {
    if (end > clip.first && boxes(end - 1) > boxes(best.end - 1)) best = {clip.sequence, end - frames, end};
  }
  return best;
}

}  // namespace

Clip Clip::with_lead_in() const { return {sequence, std::max(first - kLeadInFrames, 0), end}; }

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
    const Bytes sample = type.element == Element::u8 ? clip.sequence->footage.frames[frame] : to_bytes(rows);
    samples.insert(samples.end(), sample.begin(), sample.end());
  }
  return samples;
}

std::vector<Box> reported_boxes(std::span<const float> reports, const Footage& footage) {
  std::vector<Box> boxes;
  for (size_t at = 0; at < reports.size() && reports[at] != 0; at += MS_REPORT) {
    const float* row = &reports[at];
    boxes.push_back({static_cast<int>(row[0]), row[1] * footage.across, row[2] * footage.down,
                     row[3] * footage.across, row[4] * footage.down, row[5]});
  }
  return boxes;
}

ClipResults results_in(const Clip& clip, const Program& program, const StreamRunner& run) {
  const std::vector<float> values = run(samples_of(clip.with_lead_in(), program), {});
  const size_t width = program.entry(kFollowEntry).graph.outputs.at(0)->type.count();
  ClipResults results;
  results.rules.resize(rule_outputs(program).size());
  const size_t reported = width - results.rules.size();
  for (size_t at = values.size() - clip.length() * width; at < values.size(); at += width) {
    results.tracks.push_back(reported_boxes(std::span(values).subspan(at, reported), clip.sequence->footage));
    for (size_t i = 0; i < results.rules.size(); ++i) results.rules[i].push_back(values[at + reported + i]);
  }
  return results;
}

Clip busiest_of(std::vector<Clip> clips, int frames) {
  for (Clip& clip : clips) clip = busiest_part(clip, frames);
  return std::ranges::max(clips, {}, [](const Clip& clip) {
    return clip.sequence->truth[clip.end - 1].size() + clip.sequence->detections[clip.end - 1].size();
  });
}

Bytes last_window(const Program& program, const Clip& clip) {
  const Graph& push = program.entry(kPushEntry).graph;
  Interpreter first(compile(push));
  const Bytes samples = samples_of(clip, program);
  for (size_t at = 0; at < samples.size(); at += push.inputs[0]->type.bytes())
    first.call(kRunEntry, &samples[at]);
  return to_bytes(first.output());
}

}  // namespace motesmith
