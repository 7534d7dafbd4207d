#pragma once

#include "models/model.h"
#include "windowed/constraints/constraint_set.h"
#include "windowed/front_ends/front_end.h"
#include "windowed/postprocessor.h"
#include "windowed/training/training_config.h"

namespace motesmith {

// One point of the space, ready to be trained. Its program is `features`, scaling, the model, the head's last
// nodes and a decision.
struct Candidate {
  const OutputHead* head = nullptr;
  Point point;
  WindowShape window;
  double period_s = 0;  // between its results; 0 if unknown

  Graph features;                     // from a window to the model's input; it has no trained parameters
  Graph differentiable_features;      // only where there are attacks
  std::vector<double> input_offsets;  // which the whole program subtracts before `features`
  Arithmetic arithmetic = Arithmetic::floating;
  bool needs_scaling = false, streams = false;

  Model model;
  TrainingConfig training;
  int most_variants = 17;   // of each window that it trains on: the recorded one, and augmented copies
  double example_work = 0;  // of training on one labelled example
  WindowNodes window_nodes;

  Decision decision;
  ConstraintGraphs conditions;
  std::map<std::string, ConstraintTraining> constraint_terms;  // by name, for those that it trains for

  int output_count() const { return model.network.outputs[0]->type.count(); }
};

// The memory that a program may use. Where it is scarce, the space keeps to the forms that can fit.
struct Room {
  int64_t ram_bytes = INT64_MAX, flash_bytes = INT64_MAX;
};

// Maps a task to a search space, and a point to a candidate. It has TinyNS's Symbolic-Neuro-Symbolic form:
// symbolic features or the raw samples, then a model, then a decision.
class Recipe {
 public:
  // It prepares the head. All but `shapes` must outlive it.
  Recipe(const Task& task, const Dataset& data, std::vector<WindowShape> shapes, Arithmetic arithmetic,
         OutputHead& head, const Postprocessor& postprocessor, Room room = {});
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;

  const Space& space() const { return space_; }
  const FrontEnd& front_end() const { return *front_end_; }
  const RuleSet& rule_set() const { return rule_set_; }
  const ConstraintSet& constraints() const { return constraints_; }
  // The size of one count of each channel; empty unless the program takes counts.
  const std::vector<float>& count_scales() const { return front_end_->channels.count_scales; }

  // True if a stream has no room to keep a whole window and to work on a copy of it.
  bool must_slide() const { return must_slide_; }

  // Valid points to try first, spread over the windows.
  std::vector<Point> starts() const;
  // Adds a default for each parameter that the point lacks.
  Point with_defaults(Point point) const;

  WindowShape shape_at(const Point& point) const;
  Candidate build(const Point& point, uint64_t seed) const;
  // False if the features of so many windows would take far more memory than the data, as overlapping raw
  // windows do. They are then computed for each batch.
  bool stores_features(const Candidate& candidate, size_t windows) const;

 private:
  std::vector<Setting> settings(const Task& task, const Dataset& data) const;
  double period_of(WindowShape window) const;
  double example_work(const Candidate& candidate) const;

  const OutputHead& head_;
  std::unique_ptr<FrontEnd> front_end_;
  double rate_hz_;
  int outputs_;
  std::vector<WindowShape> shapes_;
  RuleSet rule_set_;
  ConstraintSet constraints_;
  bool is_attacked_, has_unlabelled_, must_slide_;
  Space space_;
  Point defaults_;
  std::map<int, size_t> windows_;  // how many training windows there are of each length
  size_t data_floats_ = 0;
  std::vector<double> input_offsets_;
};

// The work of computing the features of so many windows, in multiplications of training.
double feature_work(const Candidate& candidate, size_t windows);

}  // namespace motesmith
