#include "train/trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/cancel.h"
#include "base/stopwatch.h"
#include "compile/passes/layer_values.h"
#include "simd/layout.h"
#include "train/freeze.h"

namespace motesmith {
namespace {

constexpr double kWarmUpSteps = 30;
constexpr int kLeastPatience = 8;
// What is left is the part of the trapezoid schedule in which the learning rate falls.
constexpr double kMostSkippedShare = 2.0 / 3;
constexpr size_t kLossRows = 256;
constexpr size_t kMostWatchedFloats = 2'000'000;  // This limit applies to rows that are not stored.
// This is the work of writing and reading a value and its gradient, with SIMD and without.
constexpr double kValueWork = 16, kScalarValueWork = 300;

int falling_epochs(int epochs) { return (epochs + 2) / 3; }

double rate_share(Schedule schedule, double epochs_done, int epochs) {
  const double progress = epochs_done / epochs;
  if (schedule == Schedule::cosine) return (1 + std::cos(std::numbers::pi * progress)) / 2;
  if (schedule == Schedule::steps) return progress < 0.5 ? 1 : progress < 0.75 ? 0.1 : 0.01;
  return schedule == Schedule::constant ? 1 : std::min(1.0, (epochs - epochs_done) / falling_epochs(epochs));
}

// Watches a loss, and says when it has not improved for as long again as it took to reach its best.
class Plateau {
 public:
  // At a high rate the loss is noisy, so a long schedule also waits for a third of its length.
  explicit Plateau(int epochs) : least_patience_(std::max(kLeastPatience, epochs / 3)) {}

  bool reached(int epochs_done, double loss) {
    if (loss < best_) {
      best_ = loss;
      best_epoch_ = epochs_done;
    }
    return epochs_done - best_epoch_ >= std::max(least_patience_, best_epoch_);
  }

 private:
  int least_patience_;
  double best_ = INFINITY;
  int best_epoch_ = 0;
};

// Batch normalisation would be misled by batches of one label.
std::vector<Example> mixed_examples(const LabelledRows& data, std::span<const int> rows, RowBuffer& inputs) {
  std::vector<Example> examples;
  for (const int row : even_sample(rows, data.compute ? kMostWatchedFloats / data.width + 1 : rows.size()))
    examples.push_back({inputs.row(data, row), data.target(row)});
  Random(0).shuffle(examples);
  return examples;
}

// Returns some inputs, mixed as the constraints mix a batch, for batch normalisation to take its statistics
// from.
std::vector<float> as_batched(Constraints& constraints, const LabelledRows& data, std::span<const int> rows,
                              size_t batch_size) {
  Random random(0);
  std::vector<int> sample = even_sample(rows, kStatisticsRows);
  random.shuffle(sample);
  std::vector<float> inputs;
  for (size_t first = 0; first < sample.size(); first += batch_size) {
    RowBuffer labelled;
    std::vector<Example> batch;
    for (const int row : std::span(sample).subspan(first, std::min(batch_size, sample.size() - first)))
      batch.push_back({labelled.row(data, row), data.target(row), Origin::labelled, row});
    constraints.add_drawn(batch, random);
    constraints.add_attacked(batch, random);
    for (const Example& example : batch)
      inputs.insert(inputs.end(), example.input, example.input + data.width);
  }
  return inputs;
}

}  // namespace

DrawnRows::DrawnRows(const TrainingOptions& options, int width, int target_width, int count)
    : inputs(static_cast<size_t>(count) * width),
      targets(static_cast<size_t>(count) * target_width),
      data{width, {inputs.data()}, target_width, targets.data()} {
  Random random(derive_seed(options.learner.seed, 1));
  for (size_t row = 0; std::ssize(rows) < count; ++row) {
    options.draw(random, &inputs[row * width], &targets[row * target_width]);
    rows.push_back(static_cast<int>(row));
  }
}

Trained train(const Graph& network, const LabelledRows& data, std::span<const int> rows,
              const TrainingOptions& options, const TrainingHooks& hooks) {
  Random random(derive_seed(options.learner.seed, 0));
  // Each pair is a row, and its variant in this epoch.
  std::vector<std::pair<int, size_t>> order(rows.size());
  RowBuffer watched_inputs, batch_inputs;
  const std::vector<Example> watched = mixed_examples(data, hooks.watched, watched_inputs);
  Constraints* constraints = options.constraints.get();
  std::vector<Example> batch;
  const size_t most_drawn = options.draw ? options.learner.batch_size : 0;
  std::vector<float> jittered, drawn_inputs(most_drawn * data.width + kVectorSlack),
      drawn_targets(most_drawn * data.target_width);
  LearnerOptions learning = options.learner;
  if (constraints) learning.extra_loss = std::bind_front(&Constraints::add_extra_gradients, constraints);
  // Pruning and the constraints' multipliers follow the whole of a schedule.
  const bool can_resume = !constraints && !learning.projection;
  learning.keeps_losses = options.review != nullptr;
  RowBuffer probe_inputs;
  const std::vector<Example> probe =
      can_resume ? mixed_examples(data, even_sample(rows, kLossRows), probe_inputs) : std::vector<Example>();
  const auto loss_of = [&](const Graph& graph) { return Learner(graph, learning).loss(probe); };
  const std::optional<HeadStart> head_start = can_resume && options.parent.checkpoint
                                                  ? inherit(network, *options.parent.checkpoint, loss_of)
                                                  : std::nullopt;
  const double inherited = head_start ? head_start->kept * options.parent.checkpoint->passes : 0;
  Learner learner(head_start ? head_start->network : network, learning);
  if (constraints) constraints->begin(learner, learning.batch_size);
  const auto so_far = [&] {
    if (!learner.is_finite()) throw Diverged();
    if (!constraints || !constraints->adds_examples()) return frozen(learner.network(), data, rows);
    const std::vector<float> inputs = as_batched(*constraints, data, rows, learning.batch_size);
    std::vector<int> all(inputs.size() / data.width);
    std::iota(all.begin(), all.end(), 0);
    return frozen(learner.network(), {data.width, {inputs.data()}}, all);
  };
  // Batches have nearly equal size, so that no step is taken on a few left-over examples.
  const size_t drawn = std::max<size_t>(std::lround(options.row_share * static_cast<double>(rows.size())), 1);
  const size_t batches = (drawn + options.learner.batch_size - 1) / options.learner.batch_size;
  int epochs = options.epochs;
  const double skipped_epochs =
      head_start && options.parent.resumes
          ? std::min(inherited / options.row_share, head_start->kept * kMostSkippedShare * epochs)
          : 0;
  const auto skipped = static_cast<size_t>(skipped_epochs * static_cast<double>(batches));
  double steps = 0;
  const auto passes = [&] { return options.row_share * steps / static_cast<double>(batches); };
  size_t rung = hooks.passes_rung && !head_start ? 0 : kRungs.size();
  Plateau plateau(epochs);
  const Stopwatch watch;
  bool is_out_of_time = false;
  for (int epoch = static_cast<int>(skipped / batches); epoch < epochs && !is_out_of_time; ++epoch) {
    for (size_t i = 0; i < rows.size(); ++i) order[i] = {rows[i], random.below(data.variants.size())};
    random.shuffle(order);
    for (size_t index = steps == 0 ? skipped % batches : 0; index < batches && !is_out_of_time; ++index) {
      throw_if_cancelled(hooks.cancel);
      const size_t first = index * drawn / batches, end = (index + 1) * drawn / batches;
      batch.clear();
      batch_inputs.clear();
      for (const auto& [row, variant] : std::span(order).subspan(first, end - first))
        batch.push_back({batch_inputs.row(data, row, variant), data.target(row, variant), Origin::labelled,
                         row, data.context(row)});
      for (size_t i = 0; options.draw && i < batch.size(); ++i) {
        options.draw(random, &drawn_inputs[i * data.width], &drawn_targets[i * data.target_width]);
        batch[i] = {&drawn_inputs[i * data.width], &drawn_targets[i * data.target_width]};
      }
      if (constraints) constraints->add_drawn(batch, random);
      jittered.resize(std::max(jittered.size(), batch.size() * data.width + kVectorSlack));
      for (size_t i = 0; options.jitter != Jitter{} && i < batch.size(); ++i) {
        jitter(batch[i].input, network.inputs[0]->type.shape, options.jitter, random,
               &jittered[i * data.width]);
        batch[i].input = &jittered[i * data.width];
      }
      if (constraints) constraints->add_attacked(batch, random);
      const double by_steps = static_cast<double>(epoch * batches + index + 1) / static_cast<double>(batches);
      const double time_share = std::min(watch.seconds() / hooks.seconds, 1.0);
      const double done = std::max(by_steps, std::lerp(skipped_epochs, epochs, time_share));
      is_out_of_time = time_share == 1;
      const double share =
          std::min(++steps / kWarmUpSteps,
                   rate_share(options.schedule, done - 0.5 / static_cast<double>(batches), epochs));
      learner.step(batch, static_cast<float>(options.learning_rate * share), done / epochs);
      if (options.review) options.review(learner.step_losses());
      if (constraints) constraints->advance(done / epochs);
      if (rung == kRungs.size() || done < kRungs[rung] * options.epochs) continue;
      ++rung;
      if (const Graph reached = so_far(); !hooks.passes_rung(reached))
        return {reached, epoch + 1, true, passes()};
    }
    std::vector<double> losses(hooks.charted.size());
    for (size_t i = 0; i < losses.size(); ++i)
      losses[i] = learner.loss(mixed_examples(data, hooks.charted[i], batch_inputs));
    if (hooks.on_epoch) hooks.on_epoch(losses);
    const int done = epoch + 1;
    const bool holding = options.schedule == Schedule::trapezoid && done < epochs - falling_epochs(epochs);
    if (holding && !watched.empty() && plateau.reached(done, learner.loss(watched)))
      epochs = done + (done + 1) / 2;
  }
  const double seconds = watch.seconds();
  if (is_out_of_time)
    epochs = static_cast<int>(std::ceil(skipped_epochs + steps / static_cast<double>(batches)));
  Trained trained{so_far(), epochs, false, passes(), seconds};
  if (can_resume)
    trained.checkpoint = {named_parameters(learner.network()), learner.loss(probe), inherited + passes()};
  return trained;
}

double training_work(const Graph& network) {
  const std::set<Value> varying = varying_values(network);
  double work = 0;
  for (const Value& node : schedule(network)) {
    if (!varying.contains(node) || node->op->traits.is_view) continue;
    // A partly filled SIMD vector of filters costs as much as a full one.
    const int channels = node->type.channels(),
              lanes = (channels + kVectorSlack - 1) / kVectorSlack * kVectorSlack;
    const double products = node->op->work ? static_cast<double>(work_of(*node)) * lanes / channels : 0;
    const double value_work = node->op->traits.trains_slowly ? kScalarValueWork : kValueWork;
    work += 3 * products + value_work * node->type.count();
  }
  return work;
}

}  // namespace motesmith
