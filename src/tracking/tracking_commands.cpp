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

// The text has a comment for each change, so that it stays a file of tracks.
std::string add_rule_values(const fs::path& file, const std::vector<RuleOutput>& outputs,
                            const ClipResults& results, Json& list) {
  std::string text;
  for (size_t frame = 0; frame < results.tracks.size() && !outputs.empty(); ++frame) {
    Json values = Json::object();
    for (size_t i = 0; i < outputs.size(); ++i) {
      const float value = results.rules[i][frame];
      values[outputs[i].name] = outputs[i].is_truth ? Json(value != 0) : Json(value);
      if (frame > 0 && value == results.rules[i][frame - 1]) continue;
      text += fmt::format("# frame {}: {} = {}\n", frame + 1, printable(outputs[i].name),
                          outputs[i].is_truth ? fmt::to_string(value != 0) : fmt::to_string(value));
    }
    list.push_back({{"file", file.string()}, {"frame", frame + 1}, {"outputs", values}});
  }
  return text;
}

void check_scores(const Sequence& sequence) {
  for (const std::vector<Box>& frame : sequence.detections) {
    for (const Box& box : frame) {
      if (box.score < 0 || box.score > 1)
        throw InputError(
            sequence.name,
            fmt::format("it has a score of {:g}, and the tracker was tuned on scores from 0 to 1", box.score),
            "Use the detector that the search had, or search again with this one's detections.");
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
  const TrackRules checked(task.rules, footage);
  Json sequences = Json::array();
  TextTable table{{"Sequence", "Frames", "True boxes", "Detections", "Split"}};
  for (const Sequence& sequence : footage.sequences) {
    const int64_t truths = count_boxes(sequence.truth), detections = count_boxes(sequence.detections);
    sequences.push_back({{"name", sequence.name},
                         {"frames", sequence.length()},
                         {"boxes", truths},
                         {"detections", detections},
                         {"training_frames", sequence.training_frames},
                         {"test", sequence.training_frames < sequence.length()}});
    table.push_back({sequence.name, with_commas(sequence.length()), with_commas(truths),
                     footage.shape.empty() ? with_commas(detections) : "-", split_of(sequence)});
  }
  const TextTable facts{
      {"Input",
       footage.shape.empty() ? "detections" : fmt::format("frames of {}", fmt::join(footage.shape, " x "))},
      {"Rate", footage.rate_hz > 0 ? fmt::format("{:g} Hz", footage.rate_hz) : "unknown"}};
  return answer({{"recordings", footage.sequences.size()},
                 {"rate_hz", footage.rate_hz > 0 ? Json(footage.rate_hz) : Json()},
                 {"split", footage.split_method},
                 {"sequences", sequences},
                 {"warnings", footage.warnings}},
                aligned(facts) + "\n" + aligned(table), footage.warnings);
}

api::Answer predict_tracks(const PredictRequest& request) {
  const auto& [setup, deployment, sequences, device, explains, resamples, normal_files] = request;
  const StreamRunner run = stream_on(device, deployment);
  if (explains) throw InputError("--explain", "a tracker's rules have no events to explain", "Leave it out.");
  const FrameFormat format{reading_from_toml(setup.reading).shape,
                           stored_field<bool>(setup.details, kKeepsAspect, false)};
  Json tracks = Json::array(), values = Json::array();
  std::string text;
  for (const fs::path& path : sequences) {
    const Sequence sequence = load_sequence(path, format);
    if (!stored_field<bool>(setup.details, kScalesScores, false)) check_scores(sequence);
    const ClipResults results = results_in(Clip::of(sequence), deployment.program, run);
    add_tracks(path, results.tracks, tracks);
    text += (sequences.size() > 1 ? "# " + printable(path.string()) + "\n" : "") +
            boxes_text(results.tracks) +
            add_rule_values(path, rule_outputs(deployment.program), results, values);
  }
  Json fields{{"tracks", tracks}};
  if (!values.empty()) fields["rules"] = values;
  return answer(fields, text);
}

api::Answer track_detections(const fs::path& detections) {
  const Sequence sequence = load_sequence(detections, {});
  const Program program = default_tracker(sequence);
  const Boxes tracks = results_in(Clip::of(sequence), program, host_stream(program)).tracks;
  Json list = Json::array();
  add_tracks(detections, tracks, list);
  return answer({{"tracks", list}}, boxes_text(tracks));
}

api::Answer score_track_files(const fs::path& truth, const fs::path& tracks) {
  const TrueBoxes objects = read_truth(truth);
  const TrackCounts counts = count_tracks(objects.scored, objects.unscored, read_tracks(tracks));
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
