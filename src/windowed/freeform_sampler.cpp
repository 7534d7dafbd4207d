#include "windowed/freeform_sampler.h"

#include <fmt/format.h>

#include "base/hash.h"
#include "models/backbone.h"
#include "models/freeform.h"
#include "windowed/training/fitting.h"

namespace motesmith {
namespace {

// No core that we know does more in a cycle.
constexpr double kMostMacsPerCycle = 2;

// Most of the space is far too large, and this finds it out without quantising it.
bool is_plainly_too_large(const Graph& network, const ResourceBudget& budget) {
  int64_t weights = 0;
  for (const Value& node : schedule(network)) weights += node->data ? node->type.count() : 0;
  const double cycles = budget.latency_s.value_or(INFINITY) * static_cast<double>(budget.board.clock_hz);
  return weights > budget.flash_bytes ||
         static_cast<double>(count_work(network)) > kMostMacsPerCycle * cycles;
}

}  // namespace

extern const HeadFactory kClassificationHead;

ProgramSampler freeform_sampler(const ResourceBudget& budget, const Shape& input, int classes) {
  Space space;
  for (const Setting& setting : freeform_settings()) space.parameters.push_back(setting.parameter);
  const std::shared_ptr<const OutputHead> head = kClassificationHead(task_kind("classify"));
  const auto draw = [=](uint64_t seed) -> std::optional<MeasurementJob> {
    Random random(seed);
    Point point = space.sample(random);
    point.insert(
        {{"model.backbone", std::string("freeform")}, {"model.dropout", 0.0}, {"model.sparsity", 0.0}});
    const Candidate candidate{.head = head.get(),
                              .model = build_model(point, floats(input), TargetType::classes, classes, seed)};
    if (is_plainly_too_large(candidate.model.network, budget)) return std::nullopt;
    std::vector<float> window(floats(input).count());
    for (float& value : window) value = static_cast<float>(random.uniform());
    return MeasurementJob{.budget = budget,
                          .program = for_device({{{kRunEntry, untrained_model(candidate).graph}}},
                                                target_for(budget.board), budget.ram_bytes, false),
                          .window = to_bytes(window)};
  };
  return {fmt::format("muNAS's space on {} with {} classes", fmt::join(input, "x"), classes), draw};
}

}  // namespace motesmith
