#pragma once

#include "models/model.h"
#include "windowed/constraints/constraint_set.h"
#include "windowed/front_ends/front_end.h"
#include "odometry/odometry_head.h"
#include "windowed/training/training_config.h"

namespace motesmith {

// One point of the space, ready to be trained. The program is `features`, scaling, the model and a decision.
struct Candidate {
  Kind kind;
  WindowShape window;
  Graph features;  // from a window to the model's input; it has no parameters
  Model model;
  TrainingConfig training;
  Arithmetic arithmetic;
  bool needs_scaling;
  double period_s;  // of its results; 0 if unknown
  Decision decision;
  ConstraintGraphs conditions;
  std::map<std::string, ConstraintTraining> constraint_terms;
  Graph smooth_features;              // only where there are attacks
  double example_work;                // of training on one labelled example
  MotionMaker motion;                 // only for odometry
  std::vector<float> target_weights;  // if a regression's differ
  std::vector<double> input_offsets;  // which the whole program subtracts before `features`
};

// TinyNS's Symbolic-Neuro-Symbolic form: symbolic features, or the raw samples, then a model, then a
// decision.
class Recipe {
 public:
  Recipe(const Task& task, const Dataset& data, std::vector<WindowShape> shapes,
                Arithmetic arithmetic);
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;

  const Space& space() const { return space_; }
  const RuleSet& rule_set() const { return rule_set_; }
  const ConstraintSet& constraints() const { return constraints_; }
  // Valid points to try first, spread over the windows.
  std::vector<Point> starts() const;
  // For the parameters that the wish lacks.
  Point with_defaults(Point wish) const;
  Candidate build(const Point& point, uint64_t seed) const;
  // False if the features of so many windows would take far more memory than the data, as overlapping raw
  // windows do. They are then computed for each batch.
  bool stores_features(const Candidate& candidate, size_t windows) const;

  const Channels& channels() const { return front_end_.channels; }
  // Units a count, for each channel; empty unless the program takes counts.
  const std::vector<float>& count_scales() const { return channels().count_scales; }
  Arithmetic arithmetic() const { return front_end_.arithmetic; }

 private:
  std::vector<Setting> settings(const Task& task, const Dataset& data) const;

  double period_of(WindowShape window) const;
  double example_work(const Candidate& candidate) const;

  Kind kind_;
  FrontEnd front_end_;
  int outputs_;
  std::vector<WindowShape> shapes_;
  RuleSet rule_set_;
  ConstraintSet constraints_;
  std::optional<OdometryRecipe> odometry_;
  bool is_attacked_, has_unlabelled_;
  Space space_;
  Point defaults_;
  std::map<int, size_t> windows_;  // how many the training side has of each length
  size_t data_floats_ = 0;
  std::vector<double> input_offsets_;
};

// In the units of training's work.
double feature_work(const Candidate& candidate, size_t windows);

// The names of a program's outputs.
std::vector<std::string> output_names(const Task& task, const Dataset& data);

// In a few words: "cnn on 128 raw samples".
std::string describe(const Point& point);

}  // namespace motesmith
