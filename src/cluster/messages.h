#pragma once

#include <functional>

#include "cluster/channel.h"
#include "target/device.h"
#include "trials/executor.h"

// What crosses a cluster, as CBOR. Both ends are of one release, so this is no stored format.
namespace motesmith {

// Asks the other end of a channel, and returns its answer.
using Asker = std::function<Frame(Frame::Kind kind, std::string payload, const std::stop_token& cancel)>;

// These two rethrow here what the worker threw.
Evaluation evaluate_remotely(const Asker& ask, const TrialSpec& spec, const std::stop_token& cancel);
std::unique_ptr<Device> remote_board(Asker ask);

// What a worker does to answer those.
struct Services {
  std::function<Evaluation(const TrialSpec&)> evaluate;
  std::function<Measurement(const std::vector<TextFile>& sources, Workload workload)> measure;
};
std::string answer_to(const Frame& request, const Services& services);

}  // namespace motesmith
