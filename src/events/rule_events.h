#pragma once

#include "deploy/stream_runner.h"
#include "windowed/predict.h"

namespace motesmith {

// An interval in which an output of the rules is true.
struct TimedEvent {
  std::string file, name;
  int row = 0;                           // the number of the recording's rows that had come by then
  std::optional<double> start_s, end_s;  // it has no end if the stream ends first
  std::vector<std::pair<std::string, std::string>> reasons;  // each part of the rule, and its value then
};

// Streams recordings through a program with rules, and notes when each output turns true.
class RuleEvents {
 public:
  // Explanations come from a second run on the host, which also gives every part of the rules.
  explicit RuleEvents(const PredictRequest& request);

  // Of one unbroken stream. `predictions` has its windows' places, and gets the head's outputs. The result
  // has the rules' outputs, window by window.
  std::vector<float> run(const Bytes& samples, std::span<Prediction> predictions,
                         std::vector<TimedEvent>& events) const;

 private:
  void explain(const std::vector<float>& values, size_t result, const RuleOutput& output,
               TimedEvent& event) const;

  std::vector<RuleOutput> outputs_;
  std::vector<Value> parts_;
  StreamRunner run_, run_parts_;
  WindowShape window_;
  double rate_hz_;
};

}  // namespace motesmith
