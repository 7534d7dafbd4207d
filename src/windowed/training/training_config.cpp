#include "windowed/training/training_config.h"

#include "models/backbone.h"
#include "windowed/heads/output_head.h"

namespace motesmith {
namespace {

// By default, training shows the model about this many examples.
constexpr int kDefaultExamples = 160'000;
// Even the smallest data gets this many, which is a few hundred steps.
constexpr int kFewestExamples = 20'000;
// Every epoch of mixed sound has fresh scenes, so more of them do not overfit.
constexpr int kMixedEpochs = 400;
// SGD's rate is multiplied by this, so that one range of learning rates suits every optimiser.
constexpr float kSgdRateGain = 10;

Choices optimiser_names() { return words({"adam", "amsgrad", "sgd"}); }
Choices schedule_names() { return words({"trapezoid", "cosine", "steps", "constant"}); }
Choices tuning_names() { return words({"never", "if_hurt", "always"}); }

// Holding out a window of balanced data makes its label the rarest, which weights must then make up for.
bool is_balanced(const Dataset& data, std::span<const Window> windows) {
  std::vector<int> counts(data.labels.size());
  for (const Window& window : windows) ++counts[data.segments[window.segment].label];
  return 4 * std::ranges::max(counts) <= 5 * std::ranges::min(counts);
}

}  // namespace

std::vector<Setting> training_settings(const Task& task, const OutputHead& head, const FrontEnd& front_end,
                                       const Dataset& data, std::span<const Window> training) {
  const auto training_windows = static_cast<int>(training.size());
  const bool classifies = head.traits.picks_one_class;
  const int epochs = data.mixing ? kMixedEpochs
                                 : std::clamp(kDefaultExamples / training_windows, 6,
                                              std::max(80, kFewestExamples / training_windows));
  std::vector<Setting> settings{
      counted("training.epochs", {epochs / 2, epochs, epochs * 2}, epochs, 1, 100'000),
      counted("training.batch_size", {32}, 32, 1, 4096),
      {{"training.learning_rate", RealRange{5e-4, 2e-2, true}}, RealRange{1e-6, 1}, 4e-3},
      {{"training.weight_decay", reals({0, 0.01, 0.03, 0.1, 0.3})}, RealRange{0, 1}, 0.03},
      {{"training.optimiser", words({"adam"})}, optimiser_names()},
      {{"training.schedule", words({"trapezoid"})}, schedule_names()},
      {{"training.fine_tune", words({"if_hurt"})}, tuning_names()}};
  if (classifies) settings.push_back({{"training.label_smoothing", reals({0.05})}, RealRange{0, 0.5}});
  for (Setting& setting : settings)
    setting = only_with(setting, "model.backbone", gradient_trained_backbones());

  settings.push_back({{"model.precision", words({"int8"})}, words({"int8", "float"})});
  if (classifies)
    settings.push_back({{"training.class_weights",
                         Choices{{task.window_metric == "balanced_accuracy" || is_balanced(data, training)}}},
                        booleans()});
  // A change that keeps a label may alter a numeric target, or be the very anomaly that is sought, so only
  // labels are augmented by default.
  std::ranges::copy(front_end.augmentation_settings(head.traits.gives_probabilities),
                    std::back_inserter(settings));
  return settings;
}

TrainingConfig training_config_of(const Point& point, const OutputHead& head, const FrontEnd& front_end,
                                  uint64_t seed) {
  // With jitter and batch normalisation, a held-out loss is too noisy to stop on.
  TrainingConfig training{.stops_early = !front_end.traits.is_expensive,
                          .class_weights = is_on(point, "training.class_weights"),
                          .is_int8 = word_at(point, "model.precision") == "int8"};
  if (point.contains("training.augment") && word_at(point, "training.augment") != "none")
    front_end.set_augmentation(word_at(point, "training.augment") == "strong", training);
  if (point.contains("training.colouring"))
    training.augmentation.colouring = real_at(point, "training.colouring");
  if (point.contains("training.warp")) training.augmentation.warp = real_at(point, "training.warp");
  training.augmentation.symmetries = head.symmetries(point);
  TrainingOptions& options = training.options;
  options.jitter.flip = is_on(point, "training.flip");
  options.epochs = 0;
  if (!point.contains("training.epochs")) return training;

  options.epochs = integer_at(point, "training.epochs");
  options.schedule = named_at<Schedule>(point, "training.schedule", schedule_names());
  options.learner = {.batch_size = integer_at(point, "training.batch_size"),
                     .loss = head.loss(),
                     .optimiser = named_at<Optimiser>(point, "training.optimiser", optimiser_names()),
                     .weight_decay = real_at(point, "training.weight_decay"),
                     .seed = seed,
                     .allows_bfloat16 = training.is_int8};
  const float gain = options.learner.optimiser == Optimiser::sgd ? kSgdRateGain : 1;
  options.learning_rate = gain * real_at(point, "training.learning_rate");
  options.learner.weight_decay /= gain;
  training.fine_tuning = named_at<FineTuning>(point, "training.fine_tune", tuning_names());
  if (head.traits.picks_one_class) training.label_smoothing = real_at(point, "training.label_smoothing");
  return training;
}

}  // namespace motesmith
