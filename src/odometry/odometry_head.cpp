#include "odometry/odometry_head.h"

#include <cmath>

#include "base/error.h"
#include "base/statistics.h"
#include "compile/interpreter.h"
#include "data/odometry/imu_calibration.h"
#include "graph/kernels.h"
#include "ops/differentiate.h"
#include "rules/physics.h"
#include "windowed/differentiable.h"
#include "windowed/heads/regression.h"

namespace motesmith {
namespace {

constexpr double kStepCutoffHz = 5;
// A window moves if it is faster than this share of the usual speed.
constexpr double kMovingShare = 0.2;
constexpr size_t kMostStillnessWindows = 20'000;

Value float_constant(double value) { return rules::literal(value).value; }

// Learns the velocity over the last stride. It adds physics channels before the network, and after it the
// gate, the rate of turn and the noise that the filter needs. The filter decides how far an answer is
// believed, so the network does not extrapolate.
class OdometryHead : public Regression {
 public:
  explicit OdometryHead(const TaskKind& row) : Regression(row, {.model_outputs = TargetType::numbers}) {}

  std::vector<std::string> output_names(const Task& /*task*/, const Dataset& /*data*/) const override {
    return motion_names();
  }
  void prepare(const Task& task, const Dataset& data, const std::vector<WindowShape>& shapes,
               const FrontEnd& front_end, std::vector<Setting>& settings) override;
  void vary_start(size_t index, Point& start) const override {
    if (index % 2 == 1) start["model.noise"] = "constant";
  }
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
  Value force(const Value& window) const;
  Value turn(const Value& window) const;
  std::vector<Value> noise_factor(const Value& twin, const Value& window) const;
  float still_level(WindowShape shape) const;

  const Task* task_ = nullptr;
  const Dataset* data_ = nullptr;
  const FrontEnd* front_end_ = nullptr;
  ImuCalibration imu_;
  std::map<int, float> still_levels_;  // by the window's length
};

}  // namespace

const std::vector<std::string>& motion_names() {
  static const std::vector<std::string> kNames{
      kForward,         kLeft,           "turn", kDrift, "forward_deviation", "left_coupling",
      "left_deviation", "turn_deviation"};
  return kNames;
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
  add_settings(settings);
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
  const Choices forms = has_floats ? words({"jacobian", "constant"}) : words({"constant"});
  // With no fixes, nothing scores the covariance.
  const Setting noise{{"model.noise", imu_.has_fixes ? forms : words({"constant"})}, forms};
  settings.insert(settings.end(), {one_of("features.physics", words({"both", "none", "steps", "fourier"})),
                                   only_with({{"features.step_level", reals({0.5, 1})}, RealRange{0, 10}},
                                             "features.physics", words({"both", "steps"})),
                                   {{"training.drift_weight", reals({0.3, 0.1, 1})}, RealRange{0.01, 10}},
                                   noise});
  const auto given = task_->overrides.find("model.noise");
  const Domain& searched = given == task_->overrides.end() ? noise.parameter.domain : given->second.domain;
  if (has_floats && std::ranges::count(extremes(searched), ParamValue("jacobian")) > 0)
    keep_differentiable(settings, task_->overrides, "has no gradient, and so no Jacobian",
                        "Remove it, or set model.noise = \"constant\".");
}

Value OdometryHead::force(const Value& window) const {
  return ops::magnitude(build_readings(window, front_end_->channels, Arithmetic::floating),
                        {imu_.accelerometer.begin(), imu_.accelerometer.end()});
}

std::vector<rules::Term> OdometryHead::extra_features(const Point& point, const Value& window) const {
  const std::string& kinds = word_at(point, "features.physics");
  const Value magnitude = named(force(window), "physics");
  std::vector<rules::Term> terms;
  if (kinds == "both" || kinds == "steps") {
    const Value mask = rules::step_mask(magnitude, std::min(kStepCutoffHz / data_->rate_hz, 0.4),
                                        real_at(point, "features.step_level"));
    terms.push_back({named(mask, "steps"), rules::Type::truth, rules::Stage::sample});
  }
  if (kinds == "both" || kinds == "fourier")
    terms.push_back(
        {named(rules::fourier_level(magnitude), "fourier"), rules::Type::number, rules::Stage::window});
  return terms;
}

Value OdometryHead::turn(const Value& window) const {
  const Value readings = build_readings(window, front_end_->channels, Arithmetic::floating);
  std::vector<float> weights(front_end_->channels.count);
  for (size_t axis = 0; axis < 3; ++axis)
    weights[imu_.gyroscope[axis]] = static_cast<float>(imu_.turn_weights[axis]);
  const Value rates = ops::mean(ops::slice_rows(readings, window->type.rows() - imu_.stride, imu_.stride));
  const Value parts =
      ops::reshape(ops::multiply(rates, ops::constant(Tensor::of(weights))), {rates->type.count(), 1});
  return named(ops::subtract(ops::sum_rows(parts), float_constant(imu_.turn_bias)), "turn");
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
  const Value ahead = row(0), own = ops::square_root(dot(ahead, ahead)), none = ops::zeros({1});
  if (data_->targets[1] != kLeft) return {own, none, none};
  const Value aside = row(1), shared = ops::divide(dot(ahead, aside), own);
  return {own, shared, ops::square_root(ops::subtract(dot(aside, aside), ops::multiply(shared, shared)))};
}

WindowNodes OdometryHead::window_nodes(const Point& point, const Value& window,
                                       const rules::Translation* rules) const {
  const Value at_rest = rules->script().find(rules::kAtRest)
                            ? rules->window_condition(rules::kAtRest)
                            : ops::compare(ops::variance(force(window)),
                                           float_constant(still_levels_.at(window->type.rows())), MS_LESS);
  double turn_variance = 0;
  for (size_t axis = 0; axis < 3; ++axis)
    turn_variance +=
        std::pow(imu_.turn_weights[axis] * imu_.noise_stds[imu_.gyroscope[axis]], 2) / imu_.stride;
  const bool has_jacobian = needs_feature_gradients(point);
  return [=, this, gate = named(at_rest, rules::kAtRest)](const Value& learned, const Value& twin) {
    const Value none = ops::zeros({1});
    const auto target = [&](const char* name) {
      const auto index = static_cast<int>(std::ranges::find(data_->targets, name) - data_->targets.begin());
      return index < std::ssize(data_->targets) ? ops::slice_rows(learned, index, 1) : none;
    };
    std::vector<Value> parts = has_jacobian ? noise_factor(twin, window) : std::vector(3, none);
    parts.insert(parts.begin(), {target(kForward), target(kLeft)});
    const Value moving = ops::concat(parts);
    const Value gated = ops::select(ops::flatten(ops::repeat_rows(gate, 5)), ops::zeros({5}), moving);
    return named(
        rules::finite(ops::concat({ops::slice_rows(gated, 0, 2), turn(window), target(kDrift),
                                   ops::slice_rows(gated, 2, 3), float_constant(std::sqrt(turn_variance))})),
        "motion");
  };
}

std::vector<float> OdometryHead::target_weights(const Point& point) const {
  std::vector<float> weights(data_->targets.size(), 1);
  weights.back() = real_at(point, "training.drift_weight");
  return weights;
}

extern const HeadFactory kOdometryHead = make_head<OdometryHead>;

}  // namespace motesmith
