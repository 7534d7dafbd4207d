#include "tracking/track_charts.h"

#include <fmt/core.h>

#include "display/markup.h"
#include "display/plot.h"
#include "problem/part_score.h"
#include "tracking/frame_pictures.h"

namespace motesmith {
namespace {

constexpr size_t kMostDrawnSequences = 4, kMostPathPoints = 4000;

// A test sequence: the path of each box's centre, in pixels, and the boxes in each frame.
struct DrawnSequence {
  std::string name;
  std::vector<Trace> objects, tracks;
  Trace object_counts, track_counts;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnSequence, name, objects, tracks, object_counts, track_counts)

// Crowded sequences keep fewer of their frames.
std::vector<Trace> centre_paths(BoxSpan frames, int64_t boxes) {
  std::map<int, PlotPoints> centres;
  for (size_t frame = 0; frame < frames.size(); frame += 1 + boxes / kMostPathPoints) {
    for (const Box& box : frames[frame])
      centres[box.id].emplace_back(box.left + box.width / 2, box.top + box.height / 2);
  }
  std::vector<Trace> paths;
  paths.reserve(centres.size());
  for (const auto& [id, points] : centres) paths.push_back(trace_of(std::to_string(id), points));
  return paths;
}

Trace box_counts(BoxSpan frames, int first) {
  PlotPoints points(frames.size());
  for (size_t frame = 0; frame < frames.size(); ++frame)
    points[frame] = {first + frame + 1, frames[frame].size()};
  return trace_of("", std::move(points));
}

std::string sequence_plots(const DrawnSequence& drawn) {
  Bounds across, down;
  for (const auto* paths : {&drawn.objects, &drawn.tracks}) {
    for (const Trace& path : *paths) {
      across.add(path.x);
      down.add(path.y);
    }
  }
  auto [x, y] = map_scales("Pixels across", across, "Pixels down", down);
  std::swap(y.low, y.high);
  Plot paths(drawn.name + ": centres of boxes", x, y);
  for (const Trace& object : drawn.objects) paths.line("underlay", object);
  for (size_t i = 0; i < drawn.tracks.size(); ++i) paths.line(fmt::format("hue{}", i % 8), drawn.tracks[i]);
  paths.key("underlay", "truth");
  paths.key("hue0", "tracks, a colour each");
  Plot counts(
      drawn.name + ": boxes in each frame", count_scale("Frame", Bounds().add(drawn.object_counts.x)),
      count_scale(
          "Boxes",
          Bounds{0, 0}.add(std::max(Bounds().add(drawn.object_counts.y).add(drawn.track_counts.y).high, 0.0) +
                           1)));
  counts.stairs("underlay", drawn.object_counts);
  counts.stairs("front", drawn.track_counts);
  counts.key("underlay", "truth");
  counts.key("front", "tracked");
  return paths.html("square") + counts.html("square");
}

}  // namespace

void add_sequence(const Clip& clip, const std::vector<int>& shape, const Boxes& tracks,
                  const TrackCounts& counts, TestResult& test) {
  const Sequence& sequence = *clip.sequence;
  Measures measures = counts.measures();
  measures.insert(
      {{"missed", counts.misses}, {"false_reports", counts.false_reports}, {"switches", counts.switches}});
  test.parts["sequence"].push_back(part_score(sequence.name, clip.length(), measures));
  test.units = {"sequences", test.units.count + 1};
  nlohmann::json& drawn = test.plots["sequences"];
  if (drawn.size() == kMostDrawnSequences) return;
  drawn.push_back(DrawnSequence{sequence.name, centre_paths(clip.truth(), counts.objects),
                                centre_paths(tracks, counts.reports), box_counts(clip.truth(), clip.first),
                                box_counts(tracks, clip.first)});
  if (!shape.empty()) add_frame_pictures(clip, shape, tracks, test);
}

std::string track_charts(const TestResult& test) {
  return frame_pictures(test) +
         gallery("Test sequences", "A change of colour along one object is a change of identity.",
                 stored_list<DrawnSequence>(test.plots, "sequences"), sequence_plots, "pairs");
}

}  // namespace motesmith
