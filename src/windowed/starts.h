#pragma once

#include "data/dataset.h"
#include "models/backbone.h"
#include "models/settings.h"

namespace motesmith {

// Sizes of the sets of features that starts use. Each set holds the smaller ones.
inline constexpr size_t kBasicFeatures = 2, kTimeFeatures = 9, kBroadFeatures = 16;

// The points that an engineer would try first, with the simple methods at the head. Front ends and heads list
// them.
class Starts {
 public:
  // `defaults` has a value for every setting.
  explicit Starts(Point defaults) : defaults_(std::move(defaults)) {}

  // `input` is a value of "model.input", and `features` the size of the set to use if that input has any. A
  // name in `settings` that has no dot is one of [model].
  void add(const std::string& backbone, const char* input, size_t features, const char* augment,
           const Point& settings = {});
  // Networks on raw samples are expensive to train, and do best at a high rate, for fewer epochs.
  void add_raw(const std::string& backbone, const char* augment, Point settings = {});
  int64_t epochs() const { return integer_at(defaults_, "training.epochs"); }

  // Those whose backbones the space has, and at least one for each of its backbones, on `default_input`. A
  // ridge regression stands in for a discriminant that the space lacks.
  std::vector<Point> within(const Space& space, const char* default_input) &&;

 private:
  Point defaults_;
  std::vector<Point> points_;
};

// Returns the name of the simple method that the point is an instance of, or nothing.
std::string baseline_name(const Point& point);

// True if a program takes more memory or time as this parameter rises.
bool is_size(const Parameter& parameter);

inline bool is_convolutional(const Point& point) { return point.contains("model.filters"); }

// True if the model is so narrow that a narrower one would train little faster, and score much worse.
bool is_narrow(const Point& point);

// One step toward a program that takes less memory and time, or nothing if there is none.
std::optional<Point> smaller_point(const Space& space, Point point);

}  // namespace motesmith
