#include "recipes/feature_recipe.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "data/formats/image_pixels.h"
#include "models/backbone.h"
#include "models/freeform.h"
#include "recipes/overrides.h"
#include "recipes/starts.h"

namespace motesmith {
namespace {

// In multiplications of training: for each constraint, and for each value that a front end reads.
constexpr double kGaugeWork = 3e4, kFeatureSlopeWork = 200;
// Features run a value at a time, where training has whole vectors.
constexpr double kFeatureWorkWeight = 20;
constexpr size_t kFreelyStoredFloats = 16'000'000;

std::vector<float> scales_by_channel(const Task& task, const Dataset& data) {
  const size_t channels = data.channels.size();
  std::vector<float> scales(task.input_scale.begin(), task.input_scale.end());
  if (!scales.empty() && (data.medium == Medium::audio || data.medium == Medium::image)) {
    throw InputError(task.data.place("target.input"),
                     "audio is always 16-bit counts, and an image its pixels",
                     "Remove target.input and target.input_scale.");
  }
  if (data.medium == Medium::audio) scales = {1.0F / 32768};
  if (has_16_bit_pixels(data)) scales = {1};
  if (scales.size() == 1) scales.resize(channels, scales[0]);
  if (!scales.empty() && scales.size() != channels) {
    throw InputError(task.data.place("target.input_scale"),
                     fmt::format("{} scales, but the data has {} channels", scales.size(), channels),
                     "Give one scale for all the channels, or one for each.");
  }
  return scales;
}

// Turns on the first feature that may be on, where none is.
std::function<void(Point&)> mask_repair(const std::vector<std::string>& switches, const Task& task) {
  const auto first = std::ranges::find_if(switches, [&](const std::string& name) {
    const auto given = task.overrides.find(name);
    return given == task.overrides.end() ||
           std::ranges::count(std::get<Choices>(given->second.domain).values, ParamValue(true)) > 0;
  });
  if (first == switches.end()) {
    throw InputError(task.overrides.at(switches[0]).place, "every feature is turned off",
                     "Leave one on, or remove these lines and set model.input = \"raw\".");
  }
  return [switches, fallback = *first](Point& point) {
    const bool has_any =
        std::ranges::any_of(switches, [&](const std::string& name) { return is_on(point, name); });
    if (!has_any && word_at(point, "model.input") == "features") point[fallback] = true;
  };
}

ParamValue usual_value(const Setting& setting) {
  if (setting.usual) return *setting.usual;
  return std::get<Choices>(setting.parameter.domain).values.at(0);
}

// Parameters that no point can have would only slow the search's models.
void drop_unreachable(std::vector<Parameter>& parameters) {
  std::vector<Parameter> kept;
  const auto can_hold = [&](const auto& condition) {
    const auto owner = std::ranges::find(kept, condition.first, &Parameter::name);
    if (owner == kept.end()) return false;
    const auto* choices = std::get_if<Choices>(&owner->domain);
    return !choices || std::ranges::find_first_of(choices->values, condition.second) != choices->values.end();
  };
  for (const Parameter& parameter : parameters) {
    if (std::ranges::all_of(parameter.when, can_hold)) kept.push_back(parameter);
  }
  parameters = std::move(kept);
}

}  // namespace

std::vector<std::string> output_names(const Task& task, const Dataset& data) {
  if (data.imu) return motion_names();
  if (has_targets(data.kind)) return data.targets;
  if (data.kind == Kind::anomaly) return {"anomaly_score"};
  std::vector<std::string> labels = data.labels;
  if (task.threshold_share) labels.emplace_back(kUnknownLabel);
  return labels;
}

FeatureRecipe::FeatureRecipe(const Task& task, const Dataset& data, std::vector<WindowShape> shapes,
                             Arithmetic arithmetic)
    : kind_(data.kind),
      front_end_{
          data.medium,
          {static_cast<int>(data.channels.size()), find_triads(data.channels), scales_by_channel(task, data)},
          arithmetic,
          data.rate_hz,
          data.image_width,
          large_offsets(data)},
      outputs_(static_cast<int>(has_targets(kind_) ? data.targets.size() : data.labels.size())),
      shapes_(std::move(shapes)),
      rulebook_(task.rules, {output_names(task, data),
                             kind_ == Kind::classify || kind_ == Kind::multilabel,
                             data.medium == Medium::image ? std::vector<std::string>() : data.channels,
                             nullptr,
                             count_scales(),
                             0,
                             {},
                             kind_ != Kind::multilabel,
                             data.imu ? std::optional(data.imu->has_fixes) : std::nullopt,
                             data.offsets,
                             data.target_offsets}),
      constraints_(task, data, rulebook_, front_end_.window(shapes_.at(0).length), period_of(shapes_[0])),
      is_attacked_(task.constraints.attack),
      has_unlabelled_(!task.data.unlabelled.empty()),
      input_offsets_(data.offsets) {
  for (const WindowShape& shape : shapes_)
    windows_[shape.length] = cut_windows(data, shape, Split::train).size();
  for (const Recording& recording : data.recordings) data_floats_ += recording.samples.size();
  std::vector<Setting> all = settings(task, data);
  if (data.imu) odometry_.emplace(task, data, shapes_, front_end_).add_settings(all);
  constraints_.narrow(all);
  for (const Setting& setting : all) usual_[setting.parameter.name] = usual_value(setting);
  space_.parameters = with_overrides(all, task.overrides);
  drop_unreachable(space_.parameters);
  space_.morph = morph_freeform;
  space_.shrink = smaller_point;
  for (const Parameter& parameter : space_.parameters) {
    if (is_size(parameter)) space_.sizes.push_back(parameter.name);
  }
  if (std::ranges::count(space_.parameters, "features.mean", &Parameter::name) > 0)
    space_.repair = mask_repair(feature_switches(channels()), task);
}

std::vector<Setting> FeatureRecipe::settings(const Task& task, const Dataset& data) const {
  std::vector<int> lengths(shapes_.size());
  std::ranges::transform(shapes_, lengths.begin(), &WindowShape::length);
  std::ranges::sort(lengths);
  std::vector<Setting> all{one_of("data.window", integers(lengths))};
  const auto append = [&](const std::vector<Setting>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  append(front_end_.settings(lengths[0]));
  append(backbone_settings(data.medium, kind_));
  all.push_back(only_with(
      only_with(one_of("model.layout", words({"sequence", "image"})), "model.input", spectral_inputs()),
      "model.backbone", words({"cnn", "resnet", "dscnn"})));
  append(training_settings(task, data.medium, static_cast<int>(windows_.at(shapes_.at(0).length))));
  append(rulebook_.settings());
  append(constraints_.settings());
  if (task.rules.reasoner != Reasoner::rules) {
    all.push_back(counted("model.reasoner_filters", {8, 12, 16, 24}, 12, 1, 128));
    all.push_back(counted("model.reasoner_units", {16, 24, 32, 48, 64}, 24, 1, 512));
  }
  return all;
}

std::vector<Point> FeatureRecipe::starts() const {
  std::vector<Point> points = first_points(space_, usual_, front_end_.medium, kind_);
  const Choices& inputs =
      std::get<Choices>(std::ranges::find(space_.parameters, "model.input", &Parameter::name)->domain);
  for (size_t i = 0; i < points.size(); ++i) {
    points[i]["data.window"] = int64_t{shapes_[i % shapes_.size()].length};
    if (std::ranges::count(inputs.values, points[i].at("model.input")) == 0)
      points[i]["model.input"] = inputs.values[i / 3 % inputs.values.size()];
    if (odometry_ && i % 2 == 1) points[i]["model.noise"] = "constant";
    Random random(i);
    points[i] = space_.complete(points[i], random);
  }
  return points;
}

Point FeatureRecipe::with_usual_values(Point wish) const {
  wish.insert(usual_.begin(), usual_.end());
  return wish;
}

Candidate FeatureRecipe::build(const Point& point, uint64_t seed) const {
  const WindowShape window =
      *std::ranges::find(shapes_, integer_at(point, "data.window"), &WindowShape::length);
  Graph features = front_end_.build(point, window.length);
  const double period_s = period_of(window);
  Conditions conditions = constraints_.conditions(features.inputs[0], period_s);
  std::optional<rules::Translation> rules;
  if (!rulebook_.script().statements.empty()) {
    rules = rulebook_.translated(rulebook_.script(), point, features.inputs[0], period_s);
    features.outputs[0] = with_features(features.outputs[0], rules->features());
  }
  if (odometry_)
    features.outputs[0] = with_features(features.outputs[0], odometry_->physics(point, features.inputs[0]));
  Model model = build_model(point, features.outputs[0]->type, kind_, outputs_, derive_seed(seed, 0),
                            rules ? &*rules : nullptr);
  Regimen regimen = regimen_of(point, kind_, front_end_.medium, derive_seed(seed, 1));
  if (model.loss) regimen.options.learner.loss = model.loss;
  regimen.options.learner.projection = projection_of(model.pruning);
  Candidate made{kind_,
                 window,
                 std::move(features),
                 std::move(model),
                 std::move(regimen),
                 arithmetic(),
                 !front_end_.takes_bytes(),
                 period_s,
                 constraints_.decision(),
                 std::move(conditions),
                 constraints_.demands(point)};
  made.input_offsets = input_offsets_;
  if (is_attacked_) made.smooth_features = front_end_.build_smooth(point, window.length);
  if (odometry_) {
    made.motion = odometry_->motion(point, made.features.inputs[0], *rules);
    made.target_weights = odometry_->target_weights(point);
  }
  // The loss alone does not show how a constrained training is going.
  if (!made.demands.empty()) made.regimen.stops_early = false;
  made.example_work = example_work(made);
  if (!stores_features(made, windows_.at(window.length))) made.example_work += feature_work(made, 1);
  return made;
}

bool FeatureRecipe::stores_features(const Candidate& candidate, size_t windows) const {
  return windows * candidate.features.outputs[0]->type.count() <=
         std::max(kFreelyStoredFloats, data_floats_ * 3 / 2);
}

double feature_work(const Candidate& candidate, size_t windows) {
  return kFeatureWorkWeight * static_cast<double>(count_work(candidate.features) * windows);
}

double FeatureRecipe::period_of(WindowShape window) const {
  return front_end_.rate_hz > 0 ? window.stride / front_end_.rate_hz : 0;
}

double FeatureRecipe::example_work(const Candidate& candidate) const {
  const double network = training_work(candidate.model.network);
  if (candidate.demands.empty()) return network;
  // Constraints see the outputs before the step, which takes one more forward pass.
  const double steered = 4 * network / 3 + kGaugeWork * static_cast<double>(candidate.demands.size());
  double work = steered * ((has_unlabelled_ ? 2 : 1) + (candidate.demands.contains("auc") ? kRareShare : 0));
  if (const auto attack = candidate.demands.find("attack"); attack != candidate.demands.end()) {
    const Graph& front = candidate.smooth_features;
    const double slopes =
        network + kFeatureSlopeWork * static_cast<double>(count_work(front) + front.inputs[0]->type.count());
    work += (steered + (attack->second.attack_steps + 0.5) * slopes) / kAttackedOneIn;
  }
  return work;
}

std::string describe(const Point& point) try {
  const std::string& backbone = word_at(point, "model.backbone");
  if (backbone == "detections")
    return fmt::format("tracker of {} objects, on detections", integer_at(point, "model.max_tracks"));
  if (backbone == "centernet")
    return fmt::format("centernet of {} x {} filters, and a tracker", integer_at(point, "model.stacks"),
                       integer_at(point, "model.filters"));
  const int window = integer_at(point, "data.window");
  const std::string& input = word_at(point, "model.input");
  if (point.contains("training.flip")) return fmt::format("{} on {} pixels", backbone, window);
  if (input == "raw")
    return window == 1 ? backbone + " on one row" : fmt::format("{} on {} raw samples", backbone, window);
  if (input != "features")
    return fmt::format("{} on the {} of {} samples", backbone, input == "log_mel" ? "log-mel" : input,
                       window);
  const auto features = std::ranges::count_if(point, [](const auto& entry) {
    return entry.first.starts_with("features.") && entry.second == ParamValue(true);
  });
  const int frames = integer_at(point, "features.frames");
  return fmt::format("{} on {} feature{}{} of {} samples", backbone, features, features == 1 ? "" : "s",
                     frames == 1 ? "" : fmt::format(" x {} frames", frames), window);
} catch (const std::exception&) {
  // Only a stored point can lack these settings.
  throw InputError("study.db", "a trial's settings are damaged", "Restore the study from a copy.");
}

}  // namespace motesmith
