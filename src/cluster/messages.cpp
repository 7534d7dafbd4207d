#include "cluster/messages.h"

#include <unistd.h>

#include "base/cancel.h"
#include "base/error.h"
#include "study/record_json.h"
#include "target/device_json.h"

namespace motesmith {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PruningThreshold, score, median_gain)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrialTimings, fits, epoch_s, passes, fit_overhead_s, other_s, measuring_s,
                                   window_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Artifact, program, stride, sample_windows, held_out)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrialSpec, pruning_thresholds, work_limit, extends, reason, checkpoints,
                                   cores, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextFile, name, text)

namespace {

using nlohmann::json;

std::string encoded(const json& message) {
  std::string bytes;
  json::to_cbor(message, bytes);
  return bytes;
}

// With the fields that the study keeps in columns.
json whole_json(const Trial& trial) {
  return {trial, trial.number, trial.state, trial.score, json_of(trial.params), trial.costs};
}

Trial whole_trial(const json& parts) {
  auto trial = parts.at(0).get<Trial>();
  parts.at(1).get_to(trial.number);
  parts.at(2).get_to(trial.state);
  parts.at(3).get_to(trial.score);
  trial.params = point_of(parts.at(4));
  parts.at(5).get_to(trial.costs);
  return trial;
}

json value_of(const Frame& answer) {
  json reply = json::from_cbor(answer.payload);
  if (reply.contains("value")) return std::move(reply["value"]);
  const std::string place = "the worker on " + reply.at("host").get<std::string>(), text = reply.at("error");
  if (!reply.at("is_input").get<bool>()) throw std::runtime_error(place + ": " + text);
  const size_t remedy = text.rfind("\n  ");
  throw InputError(place, text.substr(0, remedy), text.substr(remedy + 3));
}

class RemoteBoard : public Device {
 public:
  explicit RemoteBoard(Asker ask) : ask_(std::move(ask)) {}

  Measurement measure(const std::vector<TextFile>& sources, const Workload& workload) override {
    return value_of(
        ask_(Frame::measurement, encoded({{"sources", sources}, {"workload", workload}}), workload.cancel));
  }
  std::string_view cost_source() const override { return "measured"; }

 private:
  Asker ask_;
};

json serve(const Frame& request, const Services& services) {
  const json given = json::from_cbor(request.payload);
  if (request.kind == Frame::measurement) return services.measure(given.at("sources"), given.at("workload"));
  auto spec = given.at("spec").get<TrialSpec>();
  spec.point = point_of(given.at("point"));
  std::ranges::transform(given.at("incumbents"), std::back_inserter(spec.incumbents), whole_trial);
  const Evaluation done = services.evaluate(spec);
  return {{"trial", whole_json(done.trial)},
          {"artifact", done.artifact},
          {"pace", done.timings},
          {"checkpoints", done.checkpoints}};
}

std::string failure_of(const std::exception& error, bool is_input) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return encoded({{"host", host.data()}, {"error", error.what()}, {"is_input", is_input}});
}

}  // namespace

Evaluation evaluate_remotely(const Asker& ask, const TrialSpec& spec, const std::stop_token& cancel) {
  json incumbents = json::array();
  std::ranges::transform(spec.incumbents, std::back_inserter(incumbents), whole_json);
  const json done = value_of(
      ask(Frame::trial, encoded({{"spec", spec}, {"point", json_of(spec.point)}, {"incumbents", incumbents}}),
          cancel));
  return {whole_trial(done.at("trial")), done.at("artifact").get<std::optional<Artifact>>(),
          done.at("pace").get<TrialTimings>(), done.at("checkpoints").get<std::vector<Bytes>>()};
}

std::unique_ptr<Device> remote_board(Asker ask) { return std::make_unique<RemoteBoard>(std::move(ask)); }

std::string answer_to(const Frame& request, const Services& services) try {
  return encoded({{"value", serve(request, services)}});
} catch (const Cancelled&) {
  throw;
} catch (const InputError& error) {
  return failure_of(error, true);
} catch (const std::exception& error) {
  return failure_of(error, false);
}

}  // namespace motesmith
