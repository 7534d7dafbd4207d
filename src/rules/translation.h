#pragma once

#include <array>

#include "rules/term.h"

namespace motesmith::rules {

struct OwnFunction {
  ops::OwnCode code;
  std::vector<float> params;
};

// This lists the names that rules may use.
struct Vocabulary {
  std::vector<std::string> outputs;  // These are the model's outputs.
  bool are_classes = true;
  std::vector<std::string> channels;
  Value window;                     // This is an input of [time, channels], or null if there are no channels.
  std::vector<float> count_scales;  // These are set if the window holds raw counts.
  double period_s = 0;              // This is the time between results, or 0 if it is unknown.
  std::vector<OwnFunction> functions;
  bool are_exclusive = true;  // If this is false, each class is true when its probability is above one half.
  // This is set only with a Kalman filter, and says whether the data has fixes for it.
  std::optional<bool> has_fixes;
  // Rules use true values, so these offsets are added back to the window and the outputs. Each list may be
  // empty.
  std::vector<double> channel_offsets, output_offsets;
  // If this is not 0, the model's outputs are so many of a tracker's reports, which rules may count.
  int tracks = 0;
  // Rules use the recordings' pixels, and these are the reports' pixels for each of those, across and down.
  std::array<float, 2> pixel_scales{1, 1};
};

// These graphs compute some named values in a stream.
struct RuleGraphs {
  Value signals;  // This is what the values read of the window, or null if they read nothing.
  // This maps the model's outputs and any signals to those outputs followed by the values.
  Graph follow;
  std::optional<Graph> fix;  // Only a Kalman filter has this. Its `follow` gives the filter's report instead.
};

// A filter's equations are functions of these.
struct Unknowns {
  std::vector<Value> states, noises;
  Value seconds, first_fix, fix_spread;
};

// A rule counts at most this many times.
inline constexpr int kMostTimes = 64;

// This is the margin of a condition that no output can change.
inline constexpr float kFixedMargin = 1e6F;

// Makes a trainable weight, uniform within `spread` of `centre`.
using WeightMaker =
    std::function<Value(const std::string& name, const Shape& shape, double centre, double spread)>;

// Checks a script's types, and turns it into nodes. Everything here throws an InputError at the line and
// column of a mistake.
class Translation {
 public:
  // The params in `adjustable` stay in the graphs as those of compile/params.h, and all others are folded.
  Translation(Script script, Vocabulary vocabulary, std::set<std::string> adjustable = {});

  const Script& script() const { return script_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  // True if the definition is a single Boolean.
  bool is_condition(const std::string& name) const;
  // Converts the definition to a condition if it is a class, and throws if it cannot be one.
  void require_condition(const std::string& name);
  RuleGraphs reasoning(const std::vector<std::string>& names) const;
  // Gives the same results, from graphs that keep every param that can change after training. They are
  // slower.
  RuleGraphs adjustable_reasoning(const std::vector<std::string>& names) const;
  // Defines a number that is above 0 where the condition holds, and falls as it is further from holding.
  // Returns its name.
  std::string define_margin(const std::string& condition);
  // Returns the `feature` statements, each of the window or sample stage.
  std::vector<Term> features() const;
  // Returns a Boolean definition that depends on the window alone.
  Value window_condition(const std::string& name) const;
  const Unknowns& unknowns() const { return unknowns_; }
  // Applies a user's layer to `x`. Any further arguments are whole numbers.
  Value layer(const std::string& name, const Value& x, const std::vector<int>& sizes,
              const WeightMaker& make_weight);

 private:
  using Scope = std::map<std::string, Term>;

  void define(const Statement& statement);
  void check_new(const Statement& statement) const;
  void define_equation(const Statement& statement);
  Term noise(const Expression& call, std::vector<Term> arguments);
  Term param(const Statement& statement) const;
  Term weight(const Statement& statement);
  Term term(const Expression& expression);
  Term unfolded(const Expression& expression);
  Term shipped_call(const Expression& call, std::vector<Term> arguments);
  Term margin(const Expression& expression);
  Term named_term(const Expression& name) const;
  Term call(const Expression& call, std::vector<Term> arguments);
  Term own_call(const OwnFunction& function, std::vector<Term> arguments);
  Term layer_call(const Statement& layer, std::vector<Term> arguments, Extent extent);
  Term timed(const Expression& expression, std::vector<Term> operands);
  void add_track_names();
  Term counted_tracks(const Expression& call, const std::vector<Term>& arguments);
  Value ticks(const Term& duration) const;
  double seconds(const Term& duration) const;
  std::string new_state_name();
  // Brings all terms but constants to one stage, and returns that stage.
  Stage unify(std::vector<Term>& terms);
  Term in_stream(Term term);
  std::string words_at(Extent extent) const;

  Script script_;
  Vocabulary vocabulary_;
  std::set<std::string> adjustable_;
  Value outputs_;
  Scope given_, defined_;
  Unknowns unknowns_;
  std::map<std::string, std::shared_ptr<const Statement>> layers_;
  // Each pair is a placeholder in the stream, and the value of the window that it stands for.
  std::vector<std::pair<Value, Value>> signals_;
  std::string current_;  // This names the statement or the layer that is being translated.
  std::optional<Scope> locals_;
  const WeightMaker* make_weight_ = nullptr;
  int states_ = 0, weights_ = 0, operations_ = 0, operands_ = 0, depth_ = 0;
};

}  // namespace motesmith::rules
