#include "tracking/tracking_commands.h"

#include <fmt/format.h>

#include "base/text.h"
#include "task/reading.h"
#include "tracking/tracking_problem.h"

namespace motesmith {
namespace {

void add_tracks(const fs::path& file, const Boxes& tracks, Json& list) {
  for (size_t frame = 0; frame < tracks.size(); ++frame) {
    for (const Box& box : tracks[frame]) {
      list.push_back({{"file", file.string()},
                      {"frame", frame + 1},
                      {"id", box.id},
                      {"left", box.left},
                      {"top", box.top},
                      {"width", box.width},
                      {"height", box.height},
                      {"score", box.score}});
    }
  }
}

int64_t count_boxes(const Boxes& boxes) {
  int64_t count = 0;
  for (const std::vector<Box>& frame : boxes) count += std::ssize(frame);
  return count;
}

}  // namespace

api::Answer inspect_sequences(const Task& task) {
  const TrackingData footage = tracking_data_for(task);
  Json sequences = Json::array();
  TextTable table{{"Sequence", "Frames", "True boxes", "Detections", "Split"}};
  for (const Sequence& sequence : footage.sequences) {
    const int64_t truths = count_boxes(sequence.truth), detections = count_boxes(sequence.detections);
    sequences.push_back({{"name", sequence.name},
                         {"frames", sequence.length()},
                         {"boxes", truths},
                         {"detections", detections},
                         {"test", sequence.test}});
    table.push_back({sequence.name, with_commas(sequence.length()), with_commas(truths),
                     footage.shape.empty() ? with_commas(detections) : "-",
                     sequence.test ? "test" : "training"});
  }
  const TextTable facts{
      {"Input",
       footage.shape.empty() ? "detections" : fmt::format("frames of {}", fmt::join(footage.shape, " x "))},
      {"Rate", footage.rate_hz > 0 ? fmt::format("{:g} Hz", footage.rate_hz) : "unknown"}};
  return answer({{"recordings", footage.sequences.size()},
                 {"rate_hz", footage.rate_hz > 0 ? Json(footage.rate_hz) : Json()},
                 {"split", footage.split_method},
                 {"sequences", sequences},
                 {"warnings", Json::array()}},
                aligned(facts) + "\n" + aligned(table));
}

api::Answer predict_tracks(const PredictRequest& request) {
  const auto& [setup, deployment, sequences, device, explains, resamples, normal_files] = request;
  const StreamRunner run = stream_on(device, deployment);
  std::vector<int> shape = reading_from_toml(setup.reading).shape;
  Json list = Json::array();
  std::string text;
  for (const fs::path& path : sequences) {
    const Sequence sequence = load_sequence(path, !shape.empty(), shape);
    const Boxes tracks = tracks_in(Clip::of(sequence), deployment.program, run);
    add_tracks(path, tracks, list);
    text += (sequences.size() > 1 ? "# " + printable(path.string()) + "\n" : "") + boxes_text(tracks);
  }
  return answer({{"tracks", list}}, text);
}

api::Answer track_detections(const fs::path& detections) {
  std::vector<int> no_shape;
  const Sequence sequence = load_sequence(detections, false, no_shape);
  const Program program = tracker_program(default_tracker(sequence));
  const Boxes tracks = tracks_in(Clip::of(sequence), program, host_stream(program));
  Json list = Json::array();
  add_tracks(detections, tracks, list);
  return answer({{"tracks", list}}, boxes_text(tracks));
}

api::Answer score_track_files(const fs::path& truth, const fs::path& tracks) {
  const Boxes objects = read_boxes(truth, BoxFile::truth);
  const TrackCounts counts = count_tracks(objects, read_boxes(tracks, BoxFile::tracks));
  const Measures measures = counts.measures();
  return answer({{"mota", measures.at("mota")},
                 {"idf1", measures.at("idf1")},
                 {"objects", counts.objects},
                 {"reports", counts.reports},
                 {"misses", counts.misses},
                 {"false_reports", counts.false_reports},
                 {"switches", counts.switches},
                 {"identified", counts.identified}},
                aligned({{"MOTA", percent(measures.at("mota"))},
                         {"IDF1", percent(measures.at("idf1"))},
                         {"True boxes", with_commas(counts.objects)},
                         {"Missed", with_commas(counts.misses)},
                         {"False", with_commas(counts.false_reports)},
                         {"Switches", with_commas(counts.switches)}}));
}

}  // namespace motesmith
