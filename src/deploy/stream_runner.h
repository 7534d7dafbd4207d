#pragma once

#include "compile/interpreter.h"
#include "deploy/deployment.h"
#include "graph/graph.h"
#include "study/records.h"
#include "target/device.h"

namespace motesmith {

// Resets a program, pushes these samples with the fixes among them, and gives its results one after another.
using StreamRunner =
    std::function<std::vector<float>(const Bytes& samples, const std::vector<TimedFix>& fixes)>;

// A result is all the outputs of the last entry, end to end. The runner is thread-safe.
StreamRunner host_stream(const Program& program);
// Gives the same results as bytes, whatever their type. `host` runs `program`.
Bytes stream_results(Interpreter& host, const Program& program, const Bytes& samples,
                     const std::vector<TimedFix>& fixes);
// Runs it on the device, which must outlive the runner. With no device, it runs on the host.
StreamRunner stream_on(Device* device, const Deployment& deployment);

// Runs a program that has run before, so any failure throws.
Measurement run_or_throw(Device& device, const std::vector<TextFile>& sources, const Workload& workload);

}  // namespace motesmith
