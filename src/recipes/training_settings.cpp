#include "recipes/training_settings.h"

#include "models/backbone.h"

namespace motesmith {
namespace {

// The usual training shows about this many examples.
constexpr int kUsualExamples = 160'000;
// Even the smallest data gets this many, which is a few hundred steps.
constexpr int kFewestExamples = 20'000;
// So that one range of learning rates suits every optimiser.
constexpr float kSgdRateGain = 10;

Choices optimiser_names() { return words({"adam", "amsgrad", "sgd"}); }
Choices schedule_names() { return words({"trapezoid", "cosine", "steps", "constant"}); }
Choices tuning_names() { return words({"never", "if_hurt", "always"}); }

void set_augmentation(Regimen& regimen, Medium medium, bool strong) {
  if (medium == Medium::image) {
    regimen.options.jitter.shift = 0.13F;
    regimen.options.jitter.cutout = strong ? 0.5F : 0;
  } else if (medium == Medium::audio) {
    regimen.augmentation = strong ? Augmentation{.gain = 0.7, .speed = 0.15, .shift = 0.05, .noise = 0.15}
                                  : Augmentation{.gain = 0.4, .speed = 0.08, .shift = 0.05, .noise = 0.05};
    regimen.options.jitter = {
        .shift = 0.1F, .row_mask = strong ? 0.2F : 0, .channel_mask = strong ? 0.2F : 0};
  } else {
    regimen.augmentation =
        strong
            ? Augmentation{.rotation_degrees = 20, .gain = 0.25, .speed = 0.15, .shift = 0.12, .noise = 0.08}
            : Augmentation{.rotation_degrees = 8, .gain = 0.1, .speed = 0.06, .shift = 0.05, .noise = 0.03};
  }
}

}  // namespace

std::vector<Setting> training_settings(const Task& task, Medium medium, int training_windows) {
  const bool classifies = task.data.kind == Kind::classify,
             has_labels = classifies || task.data.kind == Kind::multilabel;
  const int epochs =
      std::clamp(kUsualExamples / training_windows, 6, std::max(80, kFewestExamples / training_windows));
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
    settings.push_back(
        {{"training.class_weights", Choices{{task.window_metric == "balanced_accuracy"}}}, booleans()});
  // A change that keeps a label may alter a target, or be the very anomaly that is sought.
  const Choices augments = words({"none", "light", "strong"});
  // Sound and images always gain from it in the end, though a short trial may not show that.
  const Choices searched = !has_labels                 ? words({"none"})
                           : is_sound_or_image(medium) ? words({"light", "strong"})
                                                       : augments;
  if (medium != Medium::table) settings.push_back({{"training.augment", searched}, augments});
  if (medium == Medium::image)
    settings.push_back({{"training.flip", has_labels ? booleans() : Choices{{false}}}, booleans()});
  return settings;
}

Regimen regimen_of(const Point& point, Kind kind, Medium medium, uint64_t seed) {
  // With jitter and batch normalisation, a held-out loss is too noisy to stop on.
  Regimen regimen{.stops_early = !is_sound_or_image(medium),
                  .class_weights = is_on(point, "training.class_weights"),
                  .is_int8 = word_at(point, "model.precision") == "int8"};
  if (point.contains("training.augment") && word_at(point, "training.augment") != "none")
    set_augmentation(regimen, medium, word_at(point, "training.augment") == "strong");
  TrainingOptions& options = regimen.options;
  options.jitter.flip = is_on(point, "training.flip");
  options.epochs = 0;
  if (!point.contains("training.epochs")) return regimen;

  options.epochs = integer_at(point, "training.epochs");
  options.schedule = named_at<Schedule>(point, "training.schedule", schedule_names());
  options.learner = {.batch_size = integer_at(point, "training.batch_size"),
                     .loss = kind == Kind::classify     ? cross_entropy_loss
                             : kind == Kind::regress    ? squared_error_loss
                             : kind == Kind::multilabel ? binary_loss
                                                        : own_loss,
                     .optimiser = named_at<Optimiser>(point, "training.optimiser", optimiser_names()),
                     .weight_decay = real_at(point, "training.weight_decay"),
                     .seed = seed};
  const float gain = options.learner.optimiser == Optimiser::sgd ? kSgdRateGain : 1;
  options.learning_rate = gain * real_at(point, "training.learning_rate");
  options.learner.weight_decay /= gain;
  regimen.fine_tuning = named_at<FineTuning>(point, "training.fine_tune", tuning_names());
  if (kind == Kind::classify) regimen.label_smoothing = real_at(point, "training.label_smoothing");
  return regimen;
}

}  // namespace motesmith
