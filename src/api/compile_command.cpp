#include <fmt/core.h>

#include "api/studies.h"
#include "base/text.h"
#include "base/units.h"
#include "compile/emit/export_formats.h"
#include "deploy/imported.h"
#include "graph/print.h"
#include "report/wording.h"

namespace motesmith::api {
namespace {

ResourceBudget budget_for(const CompileOptions& options) {
  Limits limits;
  override_limits(limits, options.ram, options.flash, options.latency, options.energy);
  ResourceBudget budget = budget_on(load_board(options.board), limits);
  budget.estimator = estimator_of(budget.board);
  budget.counts_state = options.streams;
  return budget;
}

Json tensors_json(const std::vector<TensorType>& types) {
  Json list = Json::array();
  for (const auto& [element, shape, quantization] : types) {
    list.push_back({{"type", c_type_of(element)}, {"shape", shape}});
    if (!quantization.scales.empty())
      list.back().update(Json{{"scale", quantization.scale()}, {"zero_point", quantization.zero_point}});
  }
  return list;
}

std::string tensors_text(const std::vector<TensorType>& types) {
  std::vector<std::string> texts(types.size());
  std::ranges::transform(types, texts.begin(), [](const TensorType& type) { return to_string(type); });
  return join(texts);
}

std::string compiled_text(const Imported& imported, const ResourceBudget& budget) {
  const Costs& costs = imported.costing.costs.value();
  TextTable layers{{"Layer", "Last step", "Kernel", "Cycles", "Share", "RAM", "Flash"}};
  int64_t code_bytes = costs.flash_bytes;
  for (const LayerCost& layer : imported.costing.layers) {
    layers.push_back({layer.name, layer.result, layer.kernel, with_commas(layer.cycles),
                      percent(static_cast<double>(layer.cycles) / static_cast<double>(costs.stride_cycles)),
                      format_bytes(layer.ram_bytes), format_bytes(layer.constant_bytes)});
    code_bytes -= layer.constant_bytes;
  }
  layers.push_back({"", "code", "", "", "", "", format_bytes(code_bytes)});
  TextTable facts{
      {"Model", fmt::format("{} to {}, with {} multiplications", tensors_text(imported.inputs),
                            tensors_text(imported.outputs), with_commas(imported.multiplications))},
      {"Board", budget.board.name + ", " + budget.board.chip}};
  if (const auto& sliding = imported.sliding) {
    facts.push_back({"Stream", fmt::format("a window of {} frames, with a stride of {}", sliding->window,
                                           sliding->stride)});
    if (!sliding->obstacle.empty()) facts.push_back({"", "reuse ends at " + sliding->obstacle});
  }
  std::ranges::copy(facts_of(costs, budget.ram_bytes, budget.flash_bytes), std::back_inserter(facts));
  if (costs.source != "estimated")
    facts.push_back({"Device", costs.source + ", it equals the host bit for bit on random inputs"});
  facts.push_back({"QEMU", imported.published.qemu.detail});
  return aligned(layers) + "\n" + aligned(facts);
}

}  // namespace

Answer compile(const CompileOptions& options) {
  check_model_name(options.name, "--name");
  export_format(options.format, options.name);
  ImportJob job{options.model, options.out, options.name, options.board, budget_for(options)};
  job.format = options.format;
  if (options.on_pass) {
    job.passes.after_pass = [&](std::string_view pass, const Graph& graph) {
      options.on_pass(std::string(pass), to_string(graph));
    };
  }
  const Imported imported = compile_imported(job);
  std::vector<std::string> warnings = imported.warnings;
  std::ranges::copy(imported.published.warnings, std::back_inserter(warnings));
  const bool is_run = imported.costing.costs.value().source != "estimated";
  Json layers = Json::array();
  for (const LayerCost& layer : imported.costing.layers) {
    layers.push_back({{"name", layer.name},
                      {"result", layer.result},
                      {"kernel", layer.kernel},
                      {"cycles", layer.cycles},
                      {"ram_bytes", layer.ram_bytes},
                      {"flash_bytes", layer.constant_bytes}});
  }
  Json fields{{"board", job.budget.board.name},
              {"inputs", tensors_json(imported.inputs)},
              {"outputs", tensors_json(imported.outputs)},
              {"macs", imported.multiplications}};
  if (const auto& sliding = imported.sliding)
    fields.update(
        Json{{"window", sliding->window}, {"stride", sliding->stride}, {"reuse_ends_at", sliding->obstacle}});
  fields.update(json_of(imported.costing.costs));
  fields.update(Json{{"layers", layers},
                     {"device_matches_host", is_run ? Json(true) : Json()},
                     {"qemu", json_of(imported.published.qemu)},
                     {"folder", options.out.string()},
                     {"files", imported.published.files},
                     {"warnings", warnings}});
  return answer(fields,
                fmt::format("{}\nWrote {} files to {}. Start at {}.\n", compiled_text(imported, job.budget),
                            imported.published.files.size(), options.out.string(), imported.published.start),
                warnings);
}

}  // namespace motesmith::api
