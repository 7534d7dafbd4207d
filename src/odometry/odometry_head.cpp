#include "odometry/odometry_head.h"

#include <cmath>

#include "base/error.h"
#include "base/statistics.h"
#include "compile/interpreter.h"
#include "data/odometry/imu_calibration.h"
#include "graph/kernels.h"
#include "odometry/imu_signals.h"
#include "ops/differentiate.h"
#include "rules/physics.h"
#include "train/scaling/distribution.h"
#include "windowed/differentiable.h"
#include "windowed/heads/regression.h"

namespace motesmith {
namespace {

constexpr double kStepCutoffHz = 5;
// A window moves if it is faster than this share of the usual speed.
constexpr double kMovingShare = 0.2;
constexpr size_t kMostStillnessWindows = 20'000;
constexpr double kMostYawDegrees = 20;

bool is_levelled(const Point& point) {
  return point.contains("features.attitude") && word_at(point, "features.attitude") == "tracked";
}

Value float_constant(double value) { return rules::literal(value).value; }

// Learns the velocity over the last stride. It adds physics channels before the network, and after it the
// gate, the rate of turn and the noise that the filter needs. The filter decides how far an answer is
// believed, so the network does not extrapolate.
class OdometryHead : public Regression {
 public:
  explicit OdometryHead(const TaskKind& row) : Regression(row, {.model_outputs = TargetType::numbers}) {}

  std::vector<std::string> output_names(const Task& /*task*/, const Dataset& data) const override {
    return motion_names(data.imu->magnetometer.has_value());
  }
  void prepare(const Task& task, const Dataset& data, const std::vector<WindowShape>& shapes,
               const FrontEnd& front_end, std::vector<Setting>& settings) override;
  void add_starts(const FrontEnd& front_end, Starts& starts) const override;
  void vary_start(size_t index, Point& start) const override {
    if (index % 4 == 3) start["features.attitude"] = "fixed";
    if (index % 8 == 7) start["model.noise"] = "jacobian";
  }
  Value front_end_input(const Point& point, const Value& window) const override;
  Symmetries symmetries(const Point& point) const override;
  TrainingTargets targets(const Candidate& candidate, const Truths& truths, std::span<const int> rows,
                          const LabelledRows* data) const override;
  bool needs_feature_gradients(const Point& point) const override {
    return word_at(point, "model.noise") == "jacobian";
  }
  std::vector<rules::Term> extra_features(const Point& point, const Value& window) const override;
  WindowNodes window_nodes(const Point& point, const Value& window,
                           const rules::Translation* rules) const override;
  void add_export_notes(const ProgramSetup& /*setup*/, ExportOptions& options) const override {
    options.labels_note =
        "The outputs are these, in m/s and rad/s: what the filter is told of the last stride.";
  }

 private:
  std::vector<float> target_weights(const Point& point) const override;
  void add_settings(std::vector<Setting>& settings) const;
  ImuSignals signals_of(const Value& window) const { return {*data_, front_end_->channels, window}; }
  float left_weight() const;
  std::vector<Value> noise_factor(const Value& twin, const Value& window) const;
  float still_level(WindowShape shape) const;

  const Task* task_ = nullptr;
  const Dataset* data_ = nullptr;
  const FrontEnd* front_end_ = nullptr;
  ImuCalibration imu_;
  float left_weight_ = 1;
  std::map<int, float> still_levels_;  // by the window's length
};

}  // namespace

std::vector<std::string> motion_names(bool has_compass) {
  std::vector<std::string> names{
      kForward,         kLeft,           "turn", kDrift, "forward_deviation", "left_coupling",
      "left_deviation", "turn_deviation"};
  if (has_compass) names.insert(names.end(), {"compass_forward", "compass_left"});
  return names;
}

void OdometryHead::prepare(const Task& task, const Dataset& data, const std::vector<WindowShape>& shapes,
                           const FrontEnd& front_end, std::vector<Setting>& settings) {
  task_ = &task;
  data_ = &data;
  front_end_ = &front_end;
  imu_ = data.imu.value();
  for (const WindowShape& shape : shapes) {
    if (shape.length < 4)
      throw InputError(task.data.place("data.window"), "odometry needs a window of 4 rows or more",
                       "Lengthen it.");
    still_levels_[shape.length] = still_level(shape);
  }
  left_weight_ = left_weight();
  add_settings(settings);
}

// A metre to the left is as wrong as a metre ahead, so this undoes the difference that standardising makes.
float OdometryHead::left_weight() const {
  std::vector<float> forward, left;
  for (const Segment& segment : data_->segments) {
    const std::vector<float>& targets = data_->recordings[segment.recording].targets;
    for (int row = 0; !segment.test && row < segment.rows; row += imu_.stride) {
      const float* own = &targets[(segment.first_row + row) * data_->targets.size()];
      forward.push_back(own[0]);
      left.push_back(own[1]);
    }
  }
  const double ratio = distribution_of(left).standard_deviation /
                       std::max<double>(distribution_of(forward).standard_deviation, 1e-9);
  return static_cast<float>(std::clamp(ratio, 0.05, 3.0));
}

// The velocity is wanted at the window's end, so these networks keep the order of its parts.
void OdometryHead::add_starts(const FrontEnd& front_end, Starts& starts) const {
  const auto add_cnn = [&](Point settings) {
    settings.insert({{"filters", 16},
                     {"conv_layers", 4},
                     {"downsample", "stride"},
                     {"summary", "flatten"},
                     {"dropout", 0.0},
                     {"normalization", "batch"},
                     {"training.learning_rate", 6e-3}});
    starts.add("cnn", "raw", kTimeFeatures, "none", settings);
  };
  add_cnn({});
  starts.add("mlp", "features", kBasicFeatures, "none",
             {{"units", 48}, {"dropout", 0.1}, {"features.frames", 6}});
  add_cnn({});
  add_cnn({{"filters", 24}});
  add_cnn({{"training.symmetry", "rotation"}});
  add_cnn({{"training.symmetry", "both"}});
  front_end.add_starts(starts);
}

// The variance of the force below which a window is at rest. It is above nearly all the training windows that
// were still, if that is below nearly all that moved.
float OdometryHead::still_level(WindowShape shape) const {
  const Value readings = ops::input("readings", floats({shape.length, front_end_->channels.count}));
  const std::vector<int> axes(imu_.accelerometer.begin(), imu_.accelerometer.end());
  Interpreter host(compile(Graph{{readings}, {ops::variance(ops::magnitude(readings, axes))}}));
  std::vector<float> still, moving;
  for (const Window& window : even_sample(cut_windows(*data_, shape, Split::train), kMostStillnessWindows)) {
    const Segment& segment = data_->segments[window.segment];
    const auto speed = [&](int row) { return std::abs(velocity_at(*data_, segment, window.offset + row)); };
    host.call(kRunEntry, data_->row(segment, window.offset));
    if (std::min(speed(shape.length / 2), speed(shape.length - 1)) > kMovingShare * imu_.rms_speed)
      moving.push_back(host.floats()[0]);
    if (is_still(*data_, std::max({speed(0), speed(shape.length / 2), speed(shape.length - 1)})))
      still.push_back(host.floats()[0]);
  }
  if (moving.empty()) return 0;
  const float calmest = lower_quantile(moving, 0.002);
  return still.empty() ? calmest / 4 : std::min(4 * lower_quantile(still, 0.9), calmest);
}

void OdometryHead::add_settings(std::vector<Setting>& settings) const {
  const bool has_floats =
      front_end_->arithmetic == Arithmetic::floating && front_end_->channels.count_scales.empty();
  const Choices forms = has_floats ? words({"constant", "jacobian"}) : words({"constant"});
  // With no fixes, nothing scores the covariance.
  const Setting noise{{"model.noise", imu_.has_fixes ? forms : words({"constant"})}, forms};
  settings.insert(settings.end(),
                  {one_of("features.physics", words({"surge", "all", "both", "none", "steps", "fourier"})),
                   only_with({{"features.step_level", reals({0.5, 1})}, RealRange{0, 10}}, "features.physics",
                             words({"all", "both", "steps"})),
                   {{"training.drift_weight", reals({0.3, 0.1, 1})}, RealRange{0.01, 10}},
                   one_of("training.symmetry", words({"none", "rotation", "mirror", "both"})),
                   noise,
                   // Levelling has no gradient.
                   only_with(one_of("features.attitude", words({"tracked", "fixed"})), "model.noise",
                             words({"constant"}))});
  const auto given = task_->overrides.find("model.noise");
  const Domain& searched = given == task_->overrides.end() ? noise.parameter.domain : given->second.domain;
  if (has_floats && std::ranges::count(extremes(searched), ParamValue("jacobian")) > 0)
    keep_differentiable(settings, task_->overrides, "has no gradient, and so no Jacobian",
                        "Remove it, or set model.noise = \"constant\".");
}

Value OdometryHead::front_end_input(const Point& point, const Value& window) const {
  if (!is_levelled(point)) return window;
  Value level = signals_of(window).levelled();
  std::vector<float> gains = front_end_->channels.count_scales;
  if (gains.empty()) return level;
  for (float& gain : gains) gain = 1 / gain;
  return named(ops::to_counts(level, std::vector<float>(gains.size()), gains), "attitude");
}

std::vector<rules::Term> OdometryHead::extra_features(const Point& point, const Value& window) const {
  const std::string& kinds = word_at(point, "features.physics");
  const ImuSignals signals = signals_of(window);
  const Value magnitude = named(signals.force(), "physics");
  std::vector<rules::Term> terms;
  if (kinds == "all" || kinds == "both" || kinds == "steps") {
    const Value mask = rules::step_mask(magnitude, std::min(kStepCutoffHz / data_->rate_hz, 0.4),
                                        real_at(point, "features.step_level"));
    terms.push_back({named(mask, "steps"), rules::Type::truth, rules::Stage::sample});
  }
  if (kinds == "all" || kinds == "both" || kinds == "fourier")
    terms.push_back(
        {named(rules::fourier_level(magnitude), "fourier"), rules::Type::number, rules::Stage::window});
  if (kinds == "all" || kinds == "surge") {
    const Value surge = signals.surge(is_levelled(point) ? signals.levelled() : signals.readings());
    terms.push_back({surge, rules::Type::number, rules::Stage::window});
  }
  return terms;
}

// The Cholesky factor of J U J', where J is the velocity's Jacobian by every reading, and U their white
// noise.
std::vector<Value> OdometryHead::noise_factor(const Value& twin, const Value& window) const {
  const Value noise = ops::constant(
      Tensor::of(std::vector<float>(imu_.noise_stds.begin(), imu_.noise_stds.end())), "white_noise");
  const auto row = [&](size_t target) {
    std::vector<float> seed(data_->targets.size());
    seed[target] = 1;
    try {
      return named(
          ops::multiply(differentiate({twin}, {ops::constant(Tensor::of(seed))}, {window})[0], noise),
          "jacobian");
    } catch (const GraphError& error) {
      throw InputError(task_->rules.file, std::string("a feature has no Jacobian: ") + error.what(),
                       "Remove it, or set model.noise = \"constant\".");
    }
  };
  const auto dot = [](const Value& a, const Value& b) {
    return ops::sum_rows(ops::reshape(ops::multiply(a, b), {a->type.count(), 1}));
  };
  const Value ahead = row(0), own = ops::square_root(dot(ahead, ahead));
  const Value aside = row(1), shared = ops::divide(dot(ahead, aside), own);
  return {own, shared, ops::square_root(ops::subtract(dot(aside, aside), ops::multiply(shared, shared)))};
}

WindowNodes OdometryHead::window_nodes(const Point& point, const Value& window,
                                       const rules::Translation* rules) const {
  const ImuSignals signals = signals_of(window);
  const Value at_rest = rules->script().find(rules::kAtRest)
                            ? rules->window_condition(rules::kAtRest)
                            : ops::compare(ops::variance(signals.force()),
                                           float_constant(still_levels_.at(window->type.rows())), MS_LESS);
  double turn_variance = 0;
  for (size_t axis = 0; axis < 3; ++axis)
    turn_variance +=
        std::pow(imu_.gyro_scale * imu_.up[axis] * imu_.noise_stds[imu_.gyroscope[axis]], 2) / imu_.stride;
  const bool has_jacobian = needs_feature_gradients(point);
  return [=, this, gate = named(at_rest, rules::kAtRest)](const Value& learned, const Value& twin) {
    const Value none = ops::zeros({1});
    std::vector<Value> parts = has_jacobian ? noise_factor(twin, window) : std::vector(3, none);
    parts.insert(parts.begin(), ops::slice_rows(learned, 0, 2));
    const Value gated =
        ops::select(ops::flatten(ops::repeat_rows(gate, 5)), ops::zeros({5}), ops::concat(parts));
    std::vector<Value> motion{ops::slice_rows(gated, 0, 2), signals.turn(), ops::slice_rows(learned, 2, 1),
                              ops::slice_rows(gated, 2, 3), float_constant(std::sqrt(turn_variance))};
    if (imu_.magnetometer) motion.push_back(signals.compass());
    return named(rules::finite(ops::concat(motion)), "motion");
  };
}

Symmetries OdometryHead::symmetries(const Point& point) const {
  const std::string& kinds = word_at(point, "training.symmetry");
  return {.most_yaw_degrees = kinds == "both" || kinds == "rotation" ? kMostYawDegrees : 0,
          .mirrored_share = kinds == "both" || kinds == "mirror" ? 0.5 : 0};
}

TrainingTargets OdometryHead::targets(const Candidate& candidate, const Truths& truths,
                                      std::span<const int> rows, const LabelledRows* data) const {
  const Symmetries& used = candidate.training.augmentation.symmetries;
  if (!data || used == Symmetries{}) return Regression::targets(candidate, truths, rows, data);
  Truths all;
  for (int variant = 0; variant < std::ssize(data->variants); ++variant) {
    all.values.insert(all.values.end(), truths.values.begin(), truths.values.end());
    Symmetry(imu_, used, variant).move_targets(std::span(all.values).last(truths.values.size()));
  }
  TrainingTargets made = Regression::targets(candidate, all, rows, data);
  made.variant_rows = truths.labels.size();
  return made;
}

std::vector<float> OdometryHead::target_weights(const Point& point) const {
  return {1, left_weight_, real_at(point, "training.drift_weight")};
}

extern const HeadFactory kOdometryHead = make_head<OdometryHead>;

}  // namespace motesmith
