#include "events/calibrated_deployment.h"

#include <fmt/core.h>

#include <algorithm>

#include "compile/interpreter.h"
#include "ops/estimation/calibration.h"
#include "ops/registry.h"
#include "windowed/front_ends/program_input.h"

extern "C" {
#include "runtime/calibration/ms_calibration.h"
}

namespace motesmith {
namespace {

std::vector<float> learned_calibration(const PredictRequest& request) {
  Interpreter host(compile(request.deployment.program));
  const std::span<std::byte> calibration = host.variable(ops::kCalibrationVariable);
  const DataOptions reading = reading_for(request);
  std::set<fs::path> already_read;
  for (const fs::path& file : request.normal_files) {
    if (already_read.contains(fs::weakly_canonical(file))) continue;
    const Dataset data = load_as_trained(request.setup, reading, file, &already_read);
    for (const Segment& segment : data.segments) {
      // At each break, firmware would reset, turn calibration on, and restore what it had learned.
      const Bytes saved = to_bytes(calibration);
      host.reset();
      std::ranges::copy(to_bytes(std::array{1.0F}), host.variable(ops::kCalibratingVariable).begin());
      std::ranges::copy(saved, calibration.begin());
      host.push(program_input(data, segment, 0, segment.rows, request.setup.count_scales), [] {});
    }
  }
  return from_bytes<float>(calibration);
}

}  // namespace

Deployment calibrated_deployment(const PredictRequest& request) {
  const std::vector<float> learned = learned_calibration(request);
  if (learned.at(MS_LEARNED_RESULTS) < MS_FEWEST_RESULTS) {
    const auto [length, stride] = request.deployment.window;
    throw InputError("--calibrate",
                     fmt::format("a calibration needs {} windows, and these recordings have {}",
                                 MS_FEWEST_RESULTS, learned[MS_LEARNED_RESULTS]),
                     fmt::format("Give at least {} unbroken samples. More make it more sensitive.",
                                 length + (MS_FEWEST_RESULTS - 1) * stride));
  }
  Deployment calibrated = request.deployment;
  Graph& follow = std::ranges::find(calibrated.program.entries, kFollowEntry, &Entry::name)->graph;
  follow = rewrite(follow, [&](const Value& node, std::vector<Value> inputs) {
    return is_op(node, ops::kLearnNormal) ? ops::constant(Tensor::of(learned), "learned")
                                          : with_inputs(node, std::move(inputs));
  });
  return calibrated;
}

}  // namespace motesmith
