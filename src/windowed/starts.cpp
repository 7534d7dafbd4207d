#include "windowed/starts.h"

#include <array>

namespace motesmith {
namespace {

using Words = std::vector<std::string>;

// Below this a model gains more from fewer features than from being narrower.
constexpr int kNarrow = 16;

constexpr std::array kWidths{"model.filters",    "model.units", "model.state_units", "model.projection",
                             "model.prototypes", "model.trees", "model.components",  "features.kernels"};
constexpr std::array kDepths{"layers", "hidden_layers",    "conv_layers",  "dense_layers",
                             "blocks", "separable_blocks", "stage_blocks", "stages",
                             "stacks", "leaves",           "depth",        "frames"};

// From the most useful for its cost to the least.
const Words& broad_features() {
  static const Words kNames{"mean",        "variance", "minimum",         "maximum",        "mean_change",
                            "correlation", "skew",     "kurtosis",        "zero_crossings", "magnitude",
                            "median",      "iqr",      "autocorrelation", "band_powers",    "centroid",
                            "max_power"};
  return kNames;
}

const Domain& domain_of(const Space& space, const std::string& name) {
  return std::ranges::find(space.parameters, name, &Parameter::name)->domain;
}

bool narrow(const Space& space, Point& point, int floor) {
  for (const std::string name : kWidths) {
    if (!point.contains(name) || integer_at(point, name) <= floor) continue;
    // The nearest allowed value to a smaller one may be the same, so this tries ever smaller ones.
    const int parts = name == "features.kernels" ? 24 : 8;
    for (int wanted = integer_at(point, name) * (parts - 1) / parts; wanted > 0;
         wanted = wanted * (parts - 1) / parts) {
      Point smaller = point;
      smaller[name] = int64_t{wanted};
      Random random(0);
      smaller = space.complete(smaller, random);
      if (integer_at(smaller, name) >= integer_at(point, name)) continue;
      point = smaller;
      return true;
    }
  }
  return false;
}

std::string last_word(const std::string& name) { return name.substr(name.rfind('.') + 1); }

bool is_feature(const Parameter& parameter) {
  const auto* choices = std::get_if<Choices>(&parameter.domain);
  // Averaging makes fewer features, and differences make no more.
  return parameter.name.starts_with("features.") && choices && choices->values == booleans().values &&
         parameter.name != "features.averaged" && parameter.name != "features.differences";
}

bool drop_feature(const Space& space, Point& point) {
  Words names;
  for (const Parameter& parameter : space.parameters) {
    if (is_feature(parameter) && std::ranges::count(broad_features(), last_word(parameter.name)) == 0)
      names.push_back(parameter.name);
  }
  for (size_t i = kBroadFeatures; i > kBasicFeatures; --i)
    names.push_back("features." + broad_features()[i - 1]);
  for (const std::string& name : names) {
    if (!is_on(point, name) || std::get<Choices>(domain_of(space, name)).values.size() == 1) continue;
    point[name] = false;
    Random random(0);
    point = space.complete(point, random);
    if (!is_on(point, name)) return true;
  }
  return false;
}

}  // namespace

void Starts::add(const std::string& backbone, const char* input, size_t features, const char* augment,
                 const Point& settings) {
  Point& point = points_.emplace_back(defaults_);
  for (const auto& [name, value] : settings)
    point[name.find('.') == std::string::npos ? "model." + name : name] = value;
  point["model.backbone"] = backbone;
  point["model.input"] = input;
  point["training.augment"] = augment;
  for (size_t i = 0; i < features; ++i) point["features." + broad_features()[i]] = true;
}

void Starts::add_raw(const std::string& backbone, const char* augment, Point settings) {
  settings.insert({{"training.epochs", epochs() / 2}, {"training.learning_rate", 1e-2}});
  add(backbone, "raw", kTimeFeatures, augment, settings);
}

std::vector<Point> Starts::within(const Space& space, const char* default_input) && {
  const std::vector<ParamValue>& backbones = std::get<Choices>(domain_of(space, "model.backbone")).values;
  for (Point& point : points_) {
    ParamValue& backbone = point.at("model.backbone");
    if (backbone == ParamValue("discriminant") && std::ranges::count(backbones, backbone) == 0)
      backbone = "ridge";
  }
  std::erase_if(points_, [&](const Point& point) {
    return std::ranges::count(backbones, point.at("model.backbone")) == 0;
  });
  for (const ParamValue& backbone : backbones) {
    const auto is_its = [&](const Point& point) { return point.at("model.backbone") == backbone; };
    if (backbone == ParamValue("fuzzy")) {
      add("fuzzy", "features", kBasicFeatures, "none",
          {{"training.learning_rate", 2e-2}, {"training.weight_decay", 0.0}});
    } else if (std::ranges::none_of(points_, is_its) || backbones.size() <= 3) {
      // A task that names few backbones leaves time to try each on the default input too.
      add(std::get<std::string>(backbone), default_input, kTimeFeatures, "light");
    }
  }
  return std::move(points_);
}

std::string baseline_name(const Point& point) {
  const std::string &backbone = word_at(point, "model.backbone"), &input = word_at(point, "model.input");
  const bool is_table = input == "raw" && integer_at(point, "data.window") == 1;
  if (input != "features" && input != "bands" && !is_table) return "";
  const std::string of = is_table ? "" : " on " + input;
  if (backbone == "gaussian") return "Gaussian" + of;
  return backbone == "ridge" || backbone == "discriminant" ? "linear" + of : "";
}

bool is_size(const Parameter& parameter) {
  const std::string word = last_word(parameter.name);
  return is_feature(parameter) ||
         std::ranges::count(kWidths, parameter.name) + std::ranges::count(kDepths, word) > 0;
}

bool is_narrow(const Point& point) {
  return std::ranges::all_of(
      kWidths, [&](const char* name) { return !point.contains(name) || integer_at(point, name) <= kNarrow; });
}

std::optional<Point> smaller_point(const Space& space, Point point) {
  if (narrow(space, point, kNarrow) || drop_feature(space, point) || narrow(space, point, 0)) return point;
  return std::nullopt;
}

}  // namespace motesmith
