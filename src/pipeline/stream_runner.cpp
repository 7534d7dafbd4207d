#include "pipeline/stream_runner.h"

#include "compile/interpreter.h"
#include "pipeline/costing.h"

namespace motesmith {

StreamRunner host_stream(const Program& program) {
  return [host = std::make_shared<Interpreter>(compile(program)),
          step = program.entry(kPushEntry).graph.inputs.at(0)->type.bytes(),
          outputs = program.entry(program.has(kFollowEntry) ? kFollowEntry : kRunEntry).graph.outputs.size()](
             const Bytes& samples, const std::vector<TimedFix>& fixes) {
    std::vector<float> results;
    const auto feed = [&](const char* entry, const std::byte* values) {
      if (!host->call(entry, values)) return;
      for (size_t i = 0; i < outputs; ++i) std::ranges::copy(host->floats(i), std::back_inserter(results));
    };
    host->reset();
    auto fix = fixes.begin();
    for (int pushed = 0; pushed < std::ssize(samples) / step;) {
      feed(kPushEntry, &samples[static_cast<size_t>(pushed++) * step]);
      for (; fix != fixes.end() && fix->after <= pushed; ++fix) feed(kFixEntry, fix->values.data());
    }
    return results;
  };
}

StreamRunner emulator_stream(const Setup& setup, const Program& program, int stride) {
  const std::shared_ptr<Device> device = open_emulator(load_board(setup.board), fs::temp_directory_path());
  return [device, sources = export_c(program, export_options(setup, program, stride))](
             const Bytes& samples, const std::vector<TimedFix>& fixes) {
    const Measurement measured = device->measure(sources, {.stream = samples, .fixes = fixes});
    if (measured.outcome != Outcome::ran)
      throw std::runtime_error("the program did not run: " + measured.detail);
    std::vector<float> results;
    for (const Bytes& result : measured.stream_outputs)
      std::ranges::copy(from_bytes<float>(result), std::back_inserter(results));
    return results;
  };
}

}  // namespace motesmith
