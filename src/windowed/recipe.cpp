#include "windowed/recipe.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "models/backbone.h"
#include "models/freeform.h"
#include "problem/overrides.h"
#include "windowed/starts.h"

namespace motesmith {
namespace {

// The work, in multiplications of training, for each constraint and for each value that a front end's
// gradient reads.
constexpr double kConstraintWork = 3e4, kFeatureGradientWork = 200;
// Features are computed one value at a time, while training uses whole vectors, so each of their operations
// costs more.
constexpr double kFeatureWorkWeight = 20;
constexpr size_t kFreelyStoredFloats = 16'000'000;
// If each sample is in this many windows, the first trials use the forms that a stream computes only once.
constexpr int kLeastOverlapToSlide = 4;
constexpr double kMostFrameChange = 1.5;
// The fast kernels of a small network take about this much flash.
constexpr int64_t kScarceFlashBytes = 12 * 1024;

// A frame's features are computed only once if the stride is a whole number of frames. This takes the nearest
// count of frames at which it is.
void line_up_frames(const Space& space, WindowShape shape, Point& point) {
  const std::string name = "features.frames";
  if (!point.contains(name) || integer_at(point, name) == 1 ||
      shape.length < kLeastOverlapToSlide * shape.stride)
    return;
  const auto* choices =
      std::get_if<Choices>(&std::ranges::find(space.parameters, name, &Parameter::name)->domain);
  if (!choices) return;
  const auto given = static_cast<double>(integer_at(point, name));
  double least_change = kMostFrameChange;
  for (const ParamValue& value : choices->values) {
    const int64_t frames = std::get<int64_t>(value);
    const double ratio = static_cast<double>(frames) / given, change = std::max(ratio, 1 / ratio);
    if (shape.stride % (shape.length / frames) != 0 || change > least_change) continue;
    least_change = change;
    point[name] = value;
  }
}

// Turns on the first feature that may be on, where none is.
std::function<void(Point&)> mask_repair(const std::vector<std::string>& switches, const Space& space,
                                        const Task& task) {
  const auto first = std::ranges::find_if(switches, [&](const std::string& name) {
    const Domain& domain = std::ranges::find(space.parameters, name, &Parameter::name)->domain;
    return std::ranges::count(std::get<Choices>(domain).values, ParamValue(true)) > 0;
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

RuleSet rule_set_for(const Task& task, const Dataset& data, const FrontEnd& front_end, const OutputHead& head,
                     const Postprocessor& postprocessor) {
  rules::Vocabulary vocabulary{.outputs = head.output_names(task, data),
                               .are_classes = head.traits.gives_probabilities};
  // Rules read channels over time, which an image does not have.
  if (front_end.traits.streams) vocabulary.channels = data.channels;
  vocabulary.count_scales = front_end.channels.count_scales;
  vocabulary.are_exclusive = head.traits.picks_one_class || !head.traits.gives_probabilities;
  vocabulary.channel_offsets = data.offsets;
  vocabulary.output_offsets = data.target_offsets;
  rules::Script script = rules::parse({task.rules.file, task.rules.text, task.rules.first_line});
  postprocessor.add_rules(data, vocabulary, script);
  return {std::move(script), std::move(vocabulary), task.rules.functions};
}

}  // namespace

Recipe::Recipe(const Task& task, const Dataset& data, std::vector<WindowShape> shapes, Arithmetic arithmetic,
               OutputHead& head, const Postprocessor& postprocessor, Room room)
    : head_(head),
      front_end_(front_ends().at(data.medium)(task, data, arithmetic)),
      rate_hz_(data.rate_hz),
      outputs_(static_cast<int>((data.targets.empty() ? data.labels : data.targets).size())),
      shapes_(std::move(shapes)),
      rule_set_(rule_set_for(task, data, *front_end_, head, postprocessor)),
      constraints_(task, data, head.traits, rule_set_, front_end_->window(shapes_.at(0).length),
                   period_of(shapes_[0])),
      is_attacked_(task.constraints.attack),
      has_unlabelled_(!task.data.unlabelled.empty()),
      must_slide_(front_end_->traits.must_slide ||
                  (task.streaming && front_end_->traits.streams &&
                   2 * int64_t{front_end_->window(std::ranges::min(shapes_, {}, &WindowShape::length).length)
                                   ->type.bytes()} >
                       room.ram_bytes)),
      input_offsets_(data.offsets) {
  for (const WindowShape& shape : shapes_)
    windows_[shape.length] = cut_windows(data, shape, Split::train).size();
  for (const Recording& recording : data.recordings) data_floats_ += recording.samples.size();
  std::vector<Setting> all = settings(task, data);
  all.push_back(
      {{kSmallCodeSetting, room.flash_bytes <= kScarceFlashBytes ? Choices{{true, false}} : Choices{{false}}},
       booleans()});
  if (must_slide_) front_end_->keep_sliding_forms(shapes_, all);
  head.prepare(task, data, shapes_, *front_end_, all);
  postprocessor.add_settings(task, all);
  constraints_.narrow(all);
  for (const Setting& setting : all) defaults_[setting.parameter.name] = usual_value(setting);
  const bool overlaps = task.streaming && shapes_[0].length >= kLeastOverlapToSlide * shapes_[0].stride;
  if ((overlaps || must_slide_) && defaults_.contains("model.padding")) defaults_["model.padding"] = "none";
  space_.parameters = with_overrides(all, task.overrides);
  drop_unreachable(space_.parameters);
  space_.morph = morph_freeform;
  space_.shrink = smaller_point;
  for (const Parameter& parameter : space_.parameters) {
    if (is_size(parameter)) space_.sizes.push_back(parameter.name);
  }
  if (std::ranges::count(space_.parameters, "features.mean", &Parameter::name) > 0)
    space_.repair = mask_repair(feature_switches(front_end_->channels), space_, task);
}

std::vector<Setting> Recipe::settings(const Task& task, const Dataset& data) const {
  std::vector<int> lengths(shapes_.size());
  std::ranges::transform(shapes_, lengths.begin(), &WindowShape::length);
  std::ranges::sort(lengths);
  std::vector<Setting> all{one_of("data.window", integers(lengths))};
  const auto append = [&](const std::vector<Setting>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  append(front_end_->settings(lengths[0]));
  append(backbone_settings(data.medium, head_.traits.model_outputs));
  all.push_back(only_with(
      only_with(one_of("model.layout", words({"sequence", "image"})), "model.input", spectral_inputs()),
      "model.backbone", words({"cnn", "resnet", "dscnn"})));
  append(training_settings(task, head_, *front_end_, data, cut_windows(data, shapes_.at(0), Split::train)));
  append(rule_set_.settings());
  append(constraints_.settings());
  return all;
}

std::vector<Point> Recipe::starts() const {
  Starts listed(defaults_);
  head_.add_starts(*front_end_, listed);
  std::vector<Point> points = std::move(listed).within(space_, front_end_->traits.default_input);
  const Choices& inputs =
      std::get<Choices>(std::ranges::find(space_.parameters, "model.input", &Parameter::name)->domain);
  // A closed form is listed for its input, so it is not moved to another while other starts remain.
  const auto lacks_input = [&](const Point& point) {
    const ParamValue& input = point.at("model.input");
    return (input == ParamValue("bands") || input == ParamValue("kernels")) &&
           std::ranges::count(inputs.values, input) == 0;
  };
  if (!std::ranges::all_of(points, lacks_input)) std::erase_if(points, lacks_input);
  for (size_t i = 0; i < points.size(); ++i) {
    points[i]["data.window"] = int64_t{shapes_[i % shapes_.size()].length};
    if (std::ranges::count(inputs.values, points[i].at("model.input")) == 0)
      points[i]["model.input"] = inputs.values[i / 3 % inputs.values.size()];
    head_.vary_start(i, points[i]);
    Random random(i);
    points[i] = space_.complete(points[i], random);
    line_up_frames(space_, shape_at(points[i]), points[i]);
  }
  return points;
}

Point Recipe::with_defaults(Point point) const {
  point.insert(defaults_.begin(), defaults_.end());
  return point;
}

WindowShape Recipe::shape_at(const Point& point) const {
  return *std::ranges::find(shapes_, integer_at(point, "data.window"), &WindowShape::length);
}

Candidate Recipe::build(const Point& point, uint64_t seed) const {
  const WindowShape shape = shape_at(point);
  Candidate made{.head = &head_,
                 .point = point,
                 .window = shape,
                 .period_s = period_of(shape),
                 .features = head_.needs_feature_gradients(point)
                                 ? front_end_->build_with_gradients(point, shape.length)
                                 : front_end_->build(point, shape.length),
                 .input_offsets = input_offsets_,
                 .arithmetic = front_end_->arithmetic,
                 .needs_scaling = front_end_->needs_scaling(point),
                 .streams = front_end_->traits.streams,
                 .training = training_config_of(point, head_, *front_end_, derive_seed(seed, 1)),
                 .decision = constraints_.decision(),
                 .constraint_terms = constraints_.constraint_terms(point)};
  const Value& window = made.features.inputs[0];
  Value& features = made.features.outputs[0];
  if (const Value input = head_.front_end_input(point, window); input != window)
    features = outputs_for(made.features, {input})[0];
  const Value own_features = features;
  made.conditions = constraints_.conditions(window, made.period_s);
  std::optional<rules::Translation> rules;
  if (!rule_set_.script().statements.empty()) {
    rules = rule_set_.translated(rule_set_.script(), point, window, made.period_s);
    features = with_features(features, rules->features());
  }
  features = with_features(features, head_.extra_features(point, window));
  made.needs_scaling |= features != own_features && front_end_->traits.streams;
  if (is_attacked_) made.differentiable_features = front_end_->build_differentiable(point, shape.length);
  made.model = build_model(point, features->type, head_.traits.model_outputs, outputs_, derive_seed(seed, 0),
                           rules ? &*rules : nullptr);
  made.window_nodes = head_.window_nodes(point, window, rules ? &*rules : nullptr);
  if (made.model.solve) {
    // Copies of sound are expensive, and teach a closed form little.
    const int variants = made.model.solved_variants(windows_.at(shape.length));
    made.most_variants = front_end_->traits.is_expensive ? std::min(variants, 2) : variants;
  }
  if (made.model.loss) made.training.options.learner.loss = made.model.loss;
  made.training.options.learner.projection = projection_of(made.model.pruning);
  // The loss alone does not show how a constrained training is going.
  if (!made.constraint_terms.empty()) made.training.stops_early = false;
  made.example_work = example_work(made);
  if (!stores_features(made, windows_.at(shape.length))) made.example_work += feature_work(made, 1);
  return made;
}

bool Recipe::stores_features(const Candidate& candidate, size_t windows) const {
  // With no augmented copies, the one table may be as large as two of those. That is worth it where computing
  // a row again would take longer than training on it.
  const size_t copies = candidate.training.augmentation == Augmentation{} &&
                                feature_work(candidate, 1) > training_work(candidate.model.network)
                            ? 2
                            : 1;
  return windows * candidate.features.outputs[0]->type.count() <=
         std::max(copies * kFreelyStoredFloats, data_floats_ * 3 / 2);
}

double feature_work(const Candidate& candidate, size_t windows) {
  return kFeatureWorkWeight * static_cast<double>(count_work(candidate.features) * windows);
}

double Recipe::period_of(WindowShape window) const { return rate_hz_ > 0 ? window.stride / rate_hz_ : 0; }

double Recipe::example_work(const Candidate& candidate) const {
  const double network = training_work(candidate.model.network);
  if (candidate.constraint_terms.empty()) return network;
  // Constraints see the outputs before the step, which takes one more forward pass.
  const double constrained =
      4 * network / 3 + kConstraintWork * static_cast<double>(candidate.constraint_terms.size());
  double work = constrained *
                ((has_unlabelled_ ? 2 : 1) + (candidate.constraint_terms.contains("auc") ? kRareShare : 0));
  if (const auto attack = candidate.constraint_terms.find("attack");
      attack != candidate.constraint_terms.end()) {
    const Graph& front = candidate.differentiable_features;
    const double gradients =
        network +
        kFeatureGradientWork * static_cast<double>(count_work(front) + front.inputs[0]->type.count());
    work += (constrained + (attack->second.attack_steps + 0.5) * gradients) / kAttackedOneIn;
  }
  return work;
}

}  // namespace motesmith
