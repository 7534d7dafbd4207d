#pragma once

#include "pipeline/export_options.h"
#include "windowed/predict.h"
#include "deploy/stream_runner.h"

namespace motesmith {

// Streams recordings through a program with rules, and notes when each output turns true.
class RuleEvents {
 public:
  // Explanations come from a second run on the host, which also gives every part of the rules.
  RuleEvents(const Setup& setup, const Deployment& deployment, Device* device, bool explains);

  // Of one unbroken stream. `predictions` has its windows' places, and gets their values.
  void run(const Bytes& samples, std::span<Prediction> predictions, std::vector<TimedEvent>& events) const;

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
