#include "deploy/stream_runner.h"

#include "base/error.h"

namespace motesmith {

Bytes stream_results(Interpreter& host, const Program& program, const Bytes& samples,
                     const std::vector<TimedFix>& fixes) {
  const size_t step = program.entry(kPushEntry).graph.inputs.at(0)->type.bytes();
  const size_t outputs =
      program.entry(program.has(kFollowEntry) ? kFollowEntry : kRunEntry).graph.outputs.size();
  Bytes results;
  const auto keep = [&] {
    for (size_t i = 0; i < outputs; ++i) std::ranges::copy(host.output(i), std::back_inserter(results));
  };
  host.reset();
  size_t pushed = 0;
  for (const TimedFix& fix : fixes) {
    const size_t until = std::max<size_t>(std::max<int64_t>(fix.after, 1) * step, pushed);
    if (until > samples.size()) break;
    host.push(std::span(samples).subspan(pushed, until - pushed), keep);
    pushed = until;
    if (host.call(kFixEntry, fix.values.data())) keep();
  }
  host.push(std::span(samples).subspan(pushed), keep);
  return results;
}

StreamRunner host_stream(const Program& program) {
  return [executable = std::make_shared<const Executable>(compile(program)), program](
             const Bytes& samples, const std::vector<TimedFix>& fixes) {
    Interpreter host(*executable);
    return from_bytes<float>(stream_results(host, program, samples, fixes));
  };
}

Measurement run_or_throw(Device& device, const std::vector<TextFile>& sources, const Workload& workload) {
  Measurement measured = device.measure(sources, workload);
  if (measured.outcome == Outcome::ran) return measured;
  if (measured.outcome == Outcome::too_large)
    throw InputError("--on", "the program " + measured.detail, "Run it on the host, or on a larger board.");
  throw std::runtime_error("the program did not run: " + measured.detail);
}

StreamRunner stream_on(Device* device, const Deployment& deployment) {
  if (!device) return host_stream(deployment.program);
  return [device, sources = export_c(deployment.program, deployment.options)](
             const Bytes& samples, const std::vector<TimedFix>& fixes) {
    const Measurement measured = run_or_throw(*device, sources, {.stream = samples, .fixes = fixes});
    std::vector<float> results;
    for (const Bytes& result : measured.stream_outputs)
      std::ranges::copy(from_bytes<float>(result), std::back_inserter(results));
    return results;
  };
}

}  // namespace motesmith
