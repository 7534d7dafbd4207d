#pragma once

#include "data/windows.h"
#include "recipes/front_end.h"
#include "recipes/rulebook.h"

namespace motesmith {

// The outputs of odometry's `run`, which its filter reads.
const std::vector<std::string>& motion_names();

// From what the network gives, and the same of its float form, to those outputs.
using MotionMaker = std::function<Value(const Value& learned, const Value& twin)>;

// What odometry adds to a regression: physics channels before the network, and after it the gate, the rate of
// turn and the noise that the filter needs.
class OdometryRecipe {
 public:
  OdometryRecipe(const Task& task, const Dataset& data, const std::vector<WindowShape>& shapes,
                 FrontEnd front_end);

  void add_settings(std::vector<Setting>& settings) const;
  std::vector<rules::Term> physics(const Point& point, const Value& window) const;
  MotionMaker motion(const Point& point, const Value& window, const rules::Translation& rules) const;
  // Of each target in the loss.
  std::vector<float> target_weights(const Point& point) const;

 private:
  Value force(const Value& window) const;
  Value turn(const Value& window) const;
  std::vector<Value> deviations(const Value& twin, const Value& window) const;
  float still_level(WindowShape shape) const;

  const Task& task_;
  const Dataset& data_;
  const ImuCalibration& inertia_;
  FrontEnd front_end_;
  std::map<int, float> still_levels_;  // by the window's length
};

}  // namespace motesmith
