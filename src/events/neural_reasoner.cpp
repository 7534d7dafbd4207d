#include "events/neural_reasoner.h"

#include <fmt/core.h>

#include <numeric>

#include "compile/interpreter.h"
#include "compile/passes/optimise.h"
#include "events/event_scoring.h"
#include "graph/kernels.h"
#include "models/layers.h"
#include "train/freeze.h"
#include "train/scaling/scaling.h"

namespace motesmith {
namespace {

constexpr int kLongestHistory = 512, kShortestMap = 12;
constexpr int kEpochRows = 1024, kReasonerEpochs = 100;
// Events are rare, so this share of the examples is drawn from them.
constexpr double kEventShare = 0.25;
// A teacher answers for any stream, so a distilled network learns from this many made-up results.
constexpr int kSplicedRows = 300'000;
// An answer must stand for this many results.
constexpr int kSteadyResults = 2;

// The thresholds to try on a logit. Of those that score alike, the first is taken.
constexpr std::array kThresholds{0.0F, 0.5F, -0.5F, 1.0F, -1.0F, 1.5F, 2.0F, -2.0F, 3.0F, 4.0F};

int total_width(const Graph& graph) {
  int width = 0;
  for (const Value& input : graph.inputs) width += input->type.count();
  return width;
}

// Does to the intervals what the `debounced` op does on the device.
rules::Intervals steadied(const rules::Intervals& intervals) {
  rules::Intervals steady;
  for (const rules::Interval& interval : intervals) {
    const bool goes_on = !steady.empty() && steady.back().end >= interval.first;
    if (goes_on || interval.end - interval.first >= kSteadyResults)
      rules::extend(steady,
                    {interval.first + (goes_on ? 0 : kSteadyResults - 1), interval.end + kSteadyResults - 1});
  }
  return steady;
}

std::vector<int> rows_where(size_t count, const std::function<bool(int)>& is_wanted) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  std::erase_if(rows, std::not_fn(is_wanted));
  return rows;
}

}  // namespace

NeuralReasoner::NeuralReasoner(const WindowProblem& problem, const Candidate& candidate, const Point& point,
                               Graph follow)
    : problem_(problem),
      teacher_(std::move(follow)),
      outputs_(problem.recipe.rule_set().outputs()),
      history_(static_cast<int>(std::clamp<double>(
          std::round(problem.task.rules.history_s / candidate.period_s), 2, kLongestHistory))),
      width_(total_width(teacher_)),
      seed_(derive_seed(candidate.training.options.learner.seed, 2)) {
  Layers layers({}, TargetType::classes, 0, seed_);
  const Value x = ops::input("history", floats({history_, width_}));
  Value hidden = x;
  for (int layer = 1; layer == 1 || hidden->type.rows() > kShortestMap; ++layer)
    hidden = layers.conv(fmt::format("reasoner_conv{}", layer), hidden,
                         integer_at(point, "model.reasoner_filters"), 5, {.stride = 2, .relu = true});
  hidden = layers.dense("reasoner_hidden", layers.dropout(hidden, 0.1F),
                        integer_at(point, "model.reasoner_units"), true);
  network_ = {{x}, {layers.dense("reasoner_logits", hidden, static_cast<int>(outputs_.size()), false)}};
}

Graph NeuralReasoner::in_stream(const Graph& network, const std::vector<float>& thresholds) const {
  const Value before = ops::variable("history", floats({history_ * width_}));
  std::vector<Value> kept = teacher_.inputs;
  kept.insert(kept.begin(), ops::slice_rows(before, width_, (history_ - 1) * width_));
  const Value history =
      ops::reshape(named(ops::assign(before, ops::concat(kept)), "history"), {history_, width_});
  const Value above = ops::compare(outputs_for(optimise(network, {.workspace_bytes = 0}), {history})[0],
                                   ops::constant(Tensor::of(thresholds)), MS_GREATER);
  std::vector<Value> parts{teacher_.inputs[0]};
  for (int i = 0; i < std::ssize(outputs_); ++i) {
    const Value steady = ops::debounced("rule_" + outputs_[i], ops::slice_rows(above, i, 1),
                                        rules::literal(kSteadyResults).value);
    parts.push_back(named(ops::quoted(ops::slice_rows(steady, 0, 1), outputs_[i], true), outputs_[i]));
  }
  return {teacher_.inputs, {named(ops::concat(parts), "result")}};
}

Graph NeuralReasoner::untrained() const {
  std::vector<float> noise(static_cast<size_t>(2) * history_ * width_);
  Random random(0);
  for (float& value : noise) value = static_cast<float>(random.uniform());
  const LabelledRows data{history_ * width_, {noise.data()}};
  const std::vector<int> rows{0, 1};
  const Value& x = network_.inputs[0];
  const Graph network =
      frozen(chain({{x}, {fit_scaling(x, data, rows, OutOfRange::clip)}}, network_), data, rows);
  return in_stream(quantized(network, data, rows, {}, FineTuning::never).network,
                   std::vector<float>(outputs_.size(), 1));
}

void NeuralReasoner::mark(Examples& examples, int row, size_t output) const {
  for (int at = row; at < std::min<int64_t>(row + pulse_, std::ssize(examples.ages)) &&
                     (at == row || examples.ages[at] > 0);
       ++at)
    examples.targets[at * outputs_.size() + output] = 1;
}

void NeuralReasoner::teach(Examples& examples) const {
  Interpreter host(compile(teacher_));
  const int first = teacher_.inputs[0]->type.count();
  std::vector<float> before;
  examples.targets.assign(examples.ages.size() * outputs_.size(), 0);
  for (int row = 0; row < std::ssize(examples.ages); ++row) {
    if (examples.ages[row] == 0) {
      host.reset();
      before.assign(outputs_.size(), 0);
    }
    const float* input = &examples.inputs[row * width_];
    const std::array<const void*, 2> inputs{input, input + first};
    host.call(kRunEntry, std::span(inputs).first(teacher_.inputs.size()));
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (const float now = host.floats()[first + i]; now > std::exchange(before[i], now))
        mark(examples, row, i);
    }
  }
}

NeuralReasoner::Examples NeuralReasoner::recorded(const HeldOutStreams& streams, const float* signals) const {
  const Timeline& timeline = streams.timeline;
  const int outputs = teacher_.inputs[0]->type.count(), more = width_ - outputs;
  Examples examples;
  for (size_t row = 0; row < timeline.windows.size(); ++row) {
    std::copy_n(&streams.outputs[row * outputs], outputs, std::back_inserter(examples.inputs));
    if (signals) std::copy_n(signals + row * more, more, std::back_inserter(examples.inputs));
    examples.ages.push_back(timeline.windows[row].offset == 0 ? 0 : examples.ages.back() + 1);
  }
  examples.targets.resize(examples.ages.size() * outputs_.size());
  for (size_t i = 0; i < outputs_.size() && problem_.task.rules.reasoner == Reasoner::learned; ++i) {
    // An event is marked one result after it starts, when the classifier has had a chance to see it.
    for (const rules::TrueEvent& true_event : timeline.true_events.at(outputs_[i]))
      mark(examples,
           static_cast<int>(std::ranges::lower_bound(timeline.ticks, true_event.start + 1) -
                            timeline.ticks.begin()),
           i);
  }
  return examples;
}

// Pieces of the real streams in a random order.
NeuralReasoner::Examples NeuralReasoner::spliced(const Examples& real) const {
  Examples examples;
  Random random(seed_);
  while (std::ssize(examples.ages) < kSplicedRows) {
    const int first = random.below(real.ages.size());
    for (int row = first, end = std::min<int>(first + random.between(2, history_), std::ssize(real.ages));
         row < end; ++row) {
      std::copy_n(&real.inputs[row * width_], width_, std::back_inserter(examples.inputs));
      examples.ages.push_back(static_cast<int>(examples.ages.size()) % (20 * history_));
    }
  }
  teach(examples);
  return examples;
}

void NeuralReasoner::fill_history(const Examples& examples, int row, float* history) const {
  const int known = std::min(examples.ages[row] + 1, history_);
  std::copy_n(&examples.inputs[(row + 1 - known) * width_], known * width_,
              std::fill_n(history, (history_ - known) * width_, 0.0F));
}

Graph NeuralReasoner::fit(const Examples& examples, const std::vector<int>& rows,
                          const std::stop_token& cancel) {
  const int count = static_cast<int>(outputs_.size());
  std::vector<int> eventful = rows;
  std::erase_if(eventful, [&](int row) {
    return std::ranges::max(std::span(examples.targets).subspan(row * count, count)) == 0;
  });
  TrainingOptions options{
      kReasonerEpochs, 5e-3F, Schedule::cosine, {.loss = binary_loss, .weight_decay = 0.03F, .seed = seed_}};
  if (problem_.task.rules.reasoner == Reasoner::distilled) options.epochs *= 4;
  options.draw = [&](Random& random, float* input, float* target) {
    const std::vector<int>& pool = !eventful.empty() && random.uniform() < kEventShare ? eventful : rows;
    const int row = pool[random.below(pool.size())];
    fill_history(examples, row, input);
    std::copy_n(&examples.targets[row * count], count, target);
  };
  const DrawnRows sample(options, history_ * width_, count, kEpochRows);
  const Value& x = network_.inputs[0];
  const Graph network =
      train(chain({{x}, {fit_scaling(x, sample.data, sample.rows, OutOfRange::clip)}}, network_), sample.data,
            sample.rows, options, {.cancel = cancel})
          .network;
  work_ += training_work(network_) * kEpochRows * options.epochs;
  return quantized(network, sample.data, sample.rows, options, FineTuning::never).network;
}

void NeuralReasoner::add_logits(const Graph& network, const Examples& examples, const std::vector<int>& rows,
                                std::vector<float>& logits) const {
  Interpreter host(compile(network));
  std::vector<float> history(static_cast<size_t>(history_) * width_);
  for (const int row : rows) {
    fill_history(examples, row, history.data());
    host.call(kRunEntry, history.data());
    std::ranges::copy(host.floats(), &logits[row * outputs_.size()]);
  }
}

Graph NeuralReasoner::trained(const HeldOutStreams& streams, const float* signals, Measures& measures,
                              const std::stop_token& cancel) {
  const Timeline& timeline = streams.timeline;
  pulse_ = std::max(2 * kSteadyResults, static_cast<int>(timeline.tolerance_s / timeline.period_s) - 1);
  Examples real = recorded(streams, signals);
  const auto all_of = [](const Examples& examples) {
    return rows_where(examples.ages.size(), [](int) { return true; });
  };
  std::vector<float> logits(real.targets.size());
  const bool is_distilled = problem_.task.rules.reasoner == Reasoner::distilled;
  const Examples examples = is_distilled ? spliced(real) : real;
  const Graph network = fit(examples, all_of(examples), cancel);
  if (is_distilled) teach(real);
  const std::set<int> folds(streams.folds.begin(), streams.folds.end());
  if (is_distilled || folds.size() == 1) add_logits(network, real, all_of(real), logits);
  for (const int fold : is_distilled || folds.size() == 1 ? std::set<int>() : folds) {
    const auto is_held_out = [&](int row) { return streams.folds[row] == fold; };
    add_logits(fit(real, rows_where(real.ages.size(), std::not_fn(is_held_out)), cancel), real,
               rows_where(real.ages.size(), is_held_out), logits);
  }

  CountsByEvent of_truth, of_teacher;
  std::vector<float> thresholds;
  for (int i = 0; i < std::ssize(outputs_); ++i) {
    std::vector<rules::TrueEvent> taught;
    for (const rules::Interval& pulse : timeline.intervals_of(real.targets, i))
      taught.push_back({{pulse.first - pulse_, pulse.end + pulse_}, 1.0 * pulse.first});
    const bool has_truth = timeline.true_events.contains(outputs_[i]);
    const auto tally = [&](float threshold, bool by_truth) {
      return rules::match(steadied(timeline.intervals_of(logits, i, threshold)),
                          by_truth ? timeline.true_events.at(outputs_[i]) : taught);
    };
    const float best = thresholds.emplace_back(
        std::ranges::max(kThresholds, {}, [&](float threshold) { return tally(threshold, has_truth).f1(); }));
    if (has_truth) of_truth[outputs_[i]] = tally(best, true);
    of_teacher[outputs_[i]] = tally(best, false);
  }
  if (!of_truth.empty()) measures = event_measures(of_truth, timeline.period_s, timeline.hours());
  if (is_distilled)
    measures["f1_against_rules"] =
        event_measures(of_teacher, timeline.period_s, timeline.hours()).at(kEventMetric);
  return in_stream(network, thresholds);
}

}  // namespace motesmith
