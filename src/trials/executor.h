#pragma once

#include "trials/trial_spec.h"

namespace motesmith {

class Device;

// Runs one problem's trials somewhere other than this process. Thread-safe.
class Executor {
 public:
  virtual ~Executor() = default;

  // How many it can run at once.
  virtual int slots() const = 0;
  virtual Evaluation evaluate(const TrialSpec& spec, const std::stop_token& cancel) = 0;
  // The problem's physical board, if it is attached there.
  virtual std::unique_ptr<Device> board() = 0;
};

}  // namespace motesmith
