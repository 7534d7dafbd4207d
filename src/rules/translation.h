#pragma once

#include "rules/term.h"

namespace motesmith::rules {

struct OwnFunction {
  ops::OwnCode code;
  std::vector<float> params;
};

// What rules may speak of.
struct Vocabulary {
  std::vector<std::string> outputs;  // the model's
  bool are_classes = true;
  std::vector<std::string> channels;
  Value window;                     // an input of [time, channels]; null where there are no channels
  std::vector<float> count_scales;  // if that holds counts
  double period_s = 0;              // from one result to the next; 0 if unknown
  std::vector<OwnFunction> functions;
  bool are_exclusive = true;  // otherwise each class is true by itself, when it is more probable than not
  // Only where there is a filter: whether the data has fixes for it.
  std::optional<bool> has_fixes;
  // What the window and the outputs lack of their true values, which rules speak of. Each may be empty.
  std::vector<double> channel_offsets, output_offsets;
};

// How some named values are computed in a stream.
struct RuleGraphs {
  Value signals;  // what they read of the window, or null for nothing
  // From the model's outputs and any signals, to those outputs followed by the values.
  Graph follow;
  std::optional<Graph> fix;  // of a filter, whose `follow` gives its report in place of all that
};

// What a filter's equations are functions of.
struct Unknowns {
  std::vector<Value> states, noises;
  Value seconds;
};

// The margin of a condition that no output can change.
inline constexpr float kFixedMargin = 1e6F;

// Makes a trainable weight, uniform within `spread` of `centre`.
using WeightMaker =
    std::function<Value(const std::string& name, const Shape& shape, double centre, double spread)>;

// Checks a script's types, and turns it into nodes. Everything here throws an InputError at the line and
// column of a fault.
class Translation {
 public:
  Translation(Script script, Vocabulary vocabulary);

  const Script& script() const { return script_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  // Whether the definition is one value that is true or false.
  bool is_condition(const std::string& name) const;
  // Makes the definition one, where it is a class, and throws if it cannot be.
  void require_condition(const std::string& name);
  RuleGraphs reasoning(const std::vector<std::string>& names) const;
  // Defines a number that is above 0 where the condition holds, and falls as it is further from holding.
  // Gives its name.
  std::string define_margin(const std::string& condition);
  // The `feature` statements, each of the window or sample stage.
  std::vector<Term> features() const;
  // A definition that is true or false of the window alone.
  Value window_condition(const std::string& name) const;
  const Unknowns& unknowns() const { return unknowns_; }
  // A layer on `x`, with whole numbers for any further arguments.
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
  int ticks(const Term& duration) const;
  double seconds(const Term& duration) const;
  std::string new_state_name();
  // Brings them to one stage, but for constants, and gives it.
  Stage unify(std::vector<Term>& terms);
  Term in_stream(Term term);
  std::string words_at(Extent extent) const;

  Script script_;
  Vocabulary vocabulary_;
  Value outputs_;
  Scope given_, defined_;
  Unknowns unknowns_;
  std::map<std::string, std::shared_ptr<const Statement>> layers_;
  // Stand-ins in the stream, each with the value of the window that it is for.
  std::vector<std::pair<Value, Value>> signals_;
  std::string current_;  // the statement or the layer that is being translated
  std::optional<Scope> locals_;
  const WeightMaker* make_weight_ = nullptr;
  int states_ = 0, weights_ = 0, operations_ = 0, operands_ = 0, depth_ = 0;
};

}  // namespace motesmith::rules
