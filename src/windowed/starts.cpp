#include "windowed/starts.h"

#include <array>

namespace motesmith {
namespace {

using Words = std::vector<std::string>;

// Below this a model gains more from fewer features than from being narrower.
constexpr int kNarrow = 16;

constexpr std::array kWidths{"filters",    "units", "state_units", "projection",
                             "prototypes", "trees", "components"};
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
constexpr size_t kBasic = 2, kInTime = 9, kBroad = 16;

class Starts {
 public:
  explicit Starts(Point usual) : defaults_(std::move(usual)) {}

  // `input` is a form of it, and `features` how many of the broad ones to take if that form has any.
  void add(const std::string& backbone, const char* input, size_t features, const char* augment,
           const Point& model = {}) {
    Point& point = points_.emplace_back(defaults_);
    for (const auto& [name, value] : model)
      point[name.find('.') == std::string::npos ? "model." + name : name] = value;
    point["model.backbone"] = backbone;
    point["model.input"] = input;
    point["training.augment"] = augment;
    for (size_t i = 0; i < features; ++i) point["features." + broad_features()[i]] = true;
  }

  // Networks on raw samples are dear to train, and do best when deep, at a high rate, for fewer epochs.
  void add_raw(const std::string& backbone, const char* augment, Point model = {}) {
    model.insert({{"training.epochs", epochs() / 2}, {"training.learning_rate", 1e-2}});
    add(backbone, "raw", kInTime, augment, model);
  }

  int64_t epochs() const { return integer_at(defaults_, "training.epochs"); }
  std::vector<Point>& points() { return points_; }

 private:
  Point defaults_;
  std::vector<Point> points_;
};

void add_signal_starts(Starts& starts) {
  starts.add("mlp", "features", kBasic, "none",
             {{"units", 16}, {"dropout", 0.2}, {"training.epochs", starts.epochs() / 2}});
  // The least that can run, so that a search under tight limits soon learns whether anything fits.
  starts.add("mlp", "features", 1, "none", {{"hidden_layers", 0}});
  starts.add("mlp", "features", kInTime, "none", {{"units", 32}, {"dropout", 0.2}});
  starts.add("mlp", "features", kBroad, "none", {{"hidden_layers", 2}, {"dropout", 0.2}});
  starts.add("mlp", "features", kBasic, "light", {{"units", 48}, {"dropout", 0.2}, {"features.frames", 6}});
  starts.add("mlp", "features", kBroad, "light", {{"dropout", 0.2}});
  starts.add_raw("cnn", "light", {{"filters", 8}});
  starts.add("boosted", "features", kBroad, "none", {{"trees", 192}, {"leaves", 16}, {"feature_share", 0.1}});
  starts.add_raw("cnn", "strong", {{"filters", 24}, {"downsample", "stride"}});
  starts.add("cnn", "features", kBasic, "light",
             {{"conv_layers", 2}, {"kernel", 3}, {"dropout", 0.2}, {"features.frames", 12}});
  starts.add_raw("resnet", "strong", {{"stride", 4}, {"normalization", "batch"}});
  starts.add_raw("tcn", "strong", {{"filters", 24}, {"kernel", 3}, {"blocks", 4}, {"stride", 4}});
  starts.add("forest", "features", kBroad, "none", {{"leaves", 256}, {"feature_share", 0.1}});
  starts.add_raw("dscnn", "strong",
                 {{"filters", 32}, {"stride", 4}, {"halvings", 2}, {"normalization", "batch"}});
  starts.add("fastgrnn", "features", kBasic, "light",
             {{"features.frames", 12}, {"training.learning_rate", 1e-2}});
  starts.add("bonsai", "features", kBroad, "light", {{"projection", 24}});
  starts.add("protonn", "features", kBroad, "light", {{"projection", 24}});
}

void add_audio_starts(Starts& starts) {
  const auto add = [&](const char* backbone, const char* input, Point model) {
    model.insert({{"training.learning_rate", 8e-3}, {"training.weight_decay", 0.1}, {"stride", 1}});
    starts.add(backbone, input, 0, "strong", model);
  };
  add("resnet", "mfcc", {{"filters", 24}, {"kernel", 7}});
  add("dscnn", "mfcc",
      {{"filters", 96}, {"kernel", 9}, {"stem_kernel", 3}, {"halvings", 2}, {"separable_blocks", 5}});
  add("dscnn", "mfcc",
      {{"layout", "image"},
       {"filters", 48},
       {"kernel", 3},
       {"stem_kernel", 10},
       {"stride", 2},
       {"halvings", 0}});
  add("resnet", "log_mel", {{"layout", "image"}, {"filters", 16}, {"kernel", 3}, {"stride", 2}});
  add("cnn", "mfcc", {{"filters", 48}});
  add("dscnn", "log_mel", {{"layout", "image"}, {"kernel", 3}, {"stride", 2}, {"separable_blocks", 5}});
}

void add_image_starts(Starts& starts) {
  const auto add = [&](const char* backbone, Point model) {
    model.insert({{"training.learning_rate", 8e-3}, {"training.weight_decay", 0.1}, {"training.flip", true}});
    starts.add(backbone, "raw", 0, "light", model);
  };
  add("cnn", {{"filters", 16}});
  add("resnet", {{"filters", 16}, {"stride", 1}});
  add("cnn", {{"filters", 32}});
  add("resnet", {{"filters", 32}});
  add("dscnn", {{"stem_kernel", 3}, {"halvings", 2}, {"separable_blocks", 5}});
}

void add_table_starts(Starts& starts) {
  starts.add("mlp", "raw", 0, "none", {{"units", 16}});
  starts.add("mlp", "raw", 0, "none", {{"hidden_layers", 0}, {"dropout", 0.0}});
  starts.add("boosted", "raw", 0, "none", {{"trees", 96}, {"leaves", 8}, {"feature_share", 0.4}});
  starts.add("mlp", "raw", 0, "none", {{"hidden_layers", 2}, {"dropout", 0.0}});
}

void add_anomaly_starts(Starts& starts) {
  for (const char* input : {"features", "raw"}) {
    starts.add("gaussian", input, kInTime, "none");
    starts.add("autoencoder", input, kBroad, "none");
    starts.add("gaussian", input, kBroad, "none", {{"components", 64}});
  }
  starts.add("gaussian", "features", 1, "none", {{"components", 0}});
  starts.add("conv_autoencoder", "raw", kBasic, "none");
}

const Domain& domain_of(const Space& space, const std::string& name) {
  return std::ranges::find(space.parameters, name, &Parameter::name)->domain;
}

bool narrow(const Space& space, Point& point, int floor) {
  for (const char* size : kWidths) {
    const std::string name = std::string("model.") + size;
    if (!point.contains(name) || integer_at(point, name) <= floor) continue;
    // The nearest allowed value to a smaller one may be the same, so this tries ever smaller ones.
    for (int wanted = integer_at(point, name) * 7 / 8; wanted > 0; wanted = wanted * 7 / 8) {
      Point wish = point;
      wish[name] = int64_t{wanted};
      Random random(0);
      wish = space.complete(wish, random);
      if (integer_at(wish, name) >= integer_at(point, name)) continue;
      point = wish;
      return true;
    }
  }
  return false;
}

std::string last_word(const std::string& name) { return name.substr(name.rfind('.') + 1); }

bool is_feature(const Parameter& parameter) {
  const auto* choices = std::get_if<Choices>(&parameter.domain);
  return parameter.name.starts_with("features.") && choices && choices->values == booleans().values;
}

bool drop_feature(const Space& space, Point& point) {
  Words names;
  for (const Parameter& parameter : space.parameters) {
    if (is_feature(parameter) && std::ranges::count(broad_features(), last_word(parameter.name)) == 0)
      names.push_back(parameter.name);
  }
  for (size_t i = kBroad; i > kBasic; --i) names.push_back("features." + broad_features()[i - 1]);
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

std::vector<Point> first_points(const Space& space, const Point& usual, Medium medium, Kind kind) {
  Starts starts(usual);
  (kind == Kind::anomaly     ? add_anomaly_starts
   : medium == Medium::audio ? add_audio_starts
   : medium == Medium::image ? add_image_starts
   : medium == Medium::table ? add_table_starts
                             : add_signal_starts)(starts);
  const std::vector<ParamValue>& backbones = std::get<Choices>(domain_of(space, "model.backbone")).values;
  std::vector<Point>& points = starts.points();
  std::erase_if(points, [&](const Point& point) {
    return std::ranges::count(backbones, point.at("model.backbone")) == 0;
  });
  for (const ParamValue& backbone : backbones) {
    const auto is_its = [&](const Point& point) { return point.at("model.backbone") == backbone; };
    // A task that names few backbones leaves time to try each on the samples too.
    if (backbone == ParamValue("fuzzy")) {
      starts.add("fuzzy", "features", kBasic, "none",
                 {{"training.learning_rate", 2e-2}, {"training.weight_decay", 0.0}});
    } else if (std::ranges::none_of(points, is_its) || backbones.size() <= 3) {
      starts.add(std::get<std::string>(backbone), medium == Medium::audio ? "mfcc" : "raw", kInTime, "light");
    }
  }
  return points;
}

bool is_promising(const Point& start) {
  return start.at("model.backbone") == ParamValue("mlp") &&
         is_on(start, "features." + broad_features().back());
}

bool is_size(const Parameter& parameter) {
  const std::string word = last_word(parameter.name);
  return is_feature(parameter) || std::ranges::count(kWidths, word) + std::ranges::count(kDepths, word) > 0;
}

std::optional<Point> smaller_point(const Space& space, Point point) {
  if (narrow(space, point, kNarrow) || drop_feature(space, point) || narrow(space, point, 0)) return point;
  return std::nullopt;
}

}  // namespace motesmith
