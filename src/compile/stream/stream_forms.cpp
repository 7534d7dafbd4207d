#include "compile/stream/stream_forms.h"

#include <algorithm>
#include <cmath>

#include "compile/cost/cost_model.h"
#include "compile/memory/footprint.h"
#include "compile/passes/passes.h"
#include "compile/stream/slide.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

// 1% more RAM must save this many percent of a stride's cycles, and so must a slowest call that is 1% longer.
constexpr double kCyclesForRam = 0.5, kCyclesForLatency = 0.08;
// The same for 1% more workspace, which is only a part of the RAM.
constexpr double kCyclesForScratch = 0.3;
// These bound the time that choosing takes.
constexpr size_t kMostStepCounts = 16;
constexpr int kMostHops = 64;

// One way to stream a program. With no sliding steps, it keeps the whole window.
struct Form {
  size_t steps = 0;
  int hop = 0;
  std::vector<Entry> entries;
  int state_bytes = 0;
  double cost = INFINITY;
};

class FormSearch {
 public:
  FormSearch(const Graph& graph, int stride, const Target& target)
      : slider_(graph, stride), stride_(stride), target_(target), workspace_bytes_(workspace_of(graph)) {}

  // Returns the forms that were tried, with the cheapest first.
  std::vector<Form> ranked() && {
    const size_t all = slider_.sliding_steps().size();
    try_step_counts(stride_);
    const size_t best_steps = best().steps;
    for (int hops = 2; all > 0 && hops <= std::min(kMostHops, stride_); ++hops) {
      if (stride_ % hops != 0) continue;
      try_form(best_steps, stride_ / hops);
      try_form(all, stride_ / hops);
    }
    try_step_counts(best().hop);
    std::ranges::stable_sort(forms_, {}, &Form::cost);
    std::erase_if(forms_, [](const Form& form) { return std::isinf(form.cost); });
    return std::move(forms_);
  }

 private:
  const Form& best() const { return *std::ranges::min_element(forms_, {}, &Form::cost); }

  void try_step_counts(int hop) {
    const size_t all = slider_.sliding_steps().size();
    for (size_t i = 0; i <= kMostStepCounts; ++i) try_form(all * i / kMostStepCounts, hop);
  }

  void try_form(size_t steps, int hop) {
    if (steps == 0) hop = stride_;
    if (std::ranges::any_of(forms_, [&](const Form& form) { return form.steps == steps && form.hop == hop; }))
      return;
    Form& form = forms_.emplace_back(Form{steps, hop});
    try {
      form.entries = slider_.entries(steps, hop);
    } catch (const GraphError&) {
      // A dilated layer's edge can read only padding, which no kernel computes by itself.
      return;
    }
    std::map<std::string, int> variables;
    const int hops = stride_ / hop;
    double cycles = 0, slowest = 0;
    for (const Entry& entry : form.entries) {
      const auto once = static_cast<double>(estimated_cycles(entry.graph, target_));
      cycles += once * (entry.name == kHopEntry ? hops : 1);
      slowest += once;
      for (const Value& node : schedule(entry.graph)) {
        if (node->op->role == Role::variable) variables[node->name] = node->type.bytes();
      }
    }
    for (const auto& [name, bytes] : variables) form.state_bytes += bytes;
    cycles += static_cast<double>(hops * hop_cycles(variables[kSamplesVariable]));
    form.cost = cycles * std::pow(workspace_bytes_ + form.state_bytes, kCyclesForRam) *
                std::pow(slowest + 1, kCyclesForLatency);
  }

  Slider slider_;
  int stride_;
  Target target_;
  int workspace_bytes_;
  std::vector<Form> forms_;
};

int ram_of(const Program& program) {
  const Executable executable = compile(program);
  return executable.workspace_bytes + executable.state_bytes();
}

Program with_run(Program program, const Graph& graph) {
  std::ranges::find(program.entries, kRunEntry, &Entry::name)->graph = graph;
  return program;
}

// Chooses scratch memory for a graph whose window lies outside the workspace, as a variable does.
Graph fit_beside_window(const Graph& graph, const OptimiseOptions& options) {
  const Value window = ops::variable("window", graph.inputs[0]->type);
  const Graph fitted = choose_strips(with_least_scratch({{}, outputs_for(graph, {window})}),
                                     options.workspace_bytes, options.target, options.price);
  return {graph.inputs, substitute(fitted, {{window, graph.inputs[0]}}).outputs};
}

// Builds a form, and gives its layers the scratch memory that the limit leaves.
Program fitted(const Program& simplified, const Form& form, OptimiseOptions options) {
  const Graph& graph = simplified.entry(kRunEntry).graph;
  const auto streamed = [&](const std::vector<Entry>& entries) {
    return form.steps == 0 ? with_whole_windows(simplified)
                           : with_stream_entries(simplified, entries, form.hop);
  };
  const Executable first = compile(streamed(form.entries));
  const int room = std::max(options.workspace_bytes - first.state_bytes(), 0);
  const bool lacks_room = first.has_window_apart() && graph.inputs[0]->type.bytes() > room / 2;
  options.workspace_bytes = room;
  if (form.steps > 0) options.price.time_for_memory = kCyclesForScratch;
  Graph run = lacks_room ? fit_beside_window(graph, options) : fit_memory(graph, options);
  std::vector<Entry> entries = form.entries;
  if (form.steps > 0) {
    const auto workspace_with = [&](const Graph& whole) {
      return compile(with_run(streamed(entries), whole)).workspace_bytes;
    };
    int bytes = workspace_with(run);
    if (const auto chunked = bytes > room ? fit_in_chunks(graph, options) : std::nullopt) {
      if (const int its = workspace_with(*chunked); its < bytes)
        std::tie(run, bytes) = std::pair(*chunked, its);
    }
    options.price.free_bytes = bytes;
    for (Entry& entry : entries)
      entry.graph = choose_strips(with_least_scratch(entry.graph), room, options.target, options.price);
  }
  return with_run(streamed(entries), run);
}

}  // namespace

Program optimise_stream(const Program& program, const OptimiseOptions& options) {
  const Graph graph = simplify(program.entry(kRunEntry).graph, options);
  const Program simplified = with_run(program, graph);
  std::optional<Program> smallest;
  int least_ram = INT_MAX, least_state = INT_MAX;
  for (const Form& form : FormSearch(graph, program.stride, options.target).ranked()) {
    // A slower form can fit only if it has less state, or keeps whole windows and so can run in bands.
    if (form.state_bytes >= least_state && form.steps > 0) continue;
    least_state = std::min(least_state, form.state_bytes);
    Program candidate = fitted(simplified, form, options);
    const int ram = ram_of(candidate);
    if (ram <= options.workspace_bytes) return candidate;
    if (ram < least_ram) std::tie(smallest, least_ram) = std::pair(std::move(candidate), ram);
  }
  return smallest.value();
}

}  // namespace motesmith
