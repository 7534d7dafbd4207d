#include "rules/translation.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/assets.h"
#include "base/text.h"
#include "compile/params.h"
#include "rules/params.h"

namespace motesmith::rules {
namespace {

using Kind = Statement::Kind;

constexpr int kMostWeightSize = 1024, kMostCallDepth = 8;
// Operands are limited because each may lengthen a chain of nodes, which graph/program_file.cpp limits.
constexpr int kMostOperands = 8000;
constexpr size_t kMostStates = 16, kMostNoises = 48, kMostMeasures = 8;

template <class Work>
auto reporting(const Source& source, const Work& work) {
  try {
    return work();
  } catch (const RuleError& fault) {
    fail_at(source, fault.extent.first, fault.cause, fault.remedy);
  }
}

bool is_timer(const std::string& word) {
  return std::ranges::count(std::array{"for", "in", "debounced", "smoothed", "followed", "preceded", "times"},
                            word) > 0;
}

const std::vector<std::string>& stream_functions() {
  static const std::vector<std::string> kNames{"previous", "started", "ended", "total"};
  return kNames;
}

const Script& shipped_layers() {
  static const Script kScript = parse({"fuzzy.rules", std::string(assets().at("src/rules/fuzzy.rules"))});
  return kScript;
}

Value with_offset(const Value& x, const std::vector<double>& offsets, size_t index) {
  if (offsets.empty() || offsets[index] == 0) return x;
  return ops::add(x, ops::constant(Tensor::of<float>({static_cast<float>(offsets[index])})));
}

Value channel_of(const Vocabulary& vocabulary, int channel) {
  const TensorType& window = vocabulary.window->type;
  const Value column = ops::rearrange(vocabulary.window, {window.rows(), 1}, {window.channels(), 1}, channel);
  const std::vector<float>& scales = vocabulary.count_scales;
  return with_offset(
      ops::flatten(scales.empty() ? ops::clean(column) : ops::from_counts(column, {scales[channel]})),
      vocabulary.channel_offsets, channel);
}

Term indexed(const Term& list, const Term& index) {
  const Shape& shape = list.value->type.shape;
  const Value row = ops::slice_rows(list.value, whole_number(index, 0, shape[0] - 1), 1);
  return {ops::flatten(row), list.type, list.stage == Stage::sample ? Stage::window : list.stage};
}

}  // namespace

Translation::Translation(Script script, Vocabulary vocabulary, std::set<std::string> adjustable)
    : script_(std::move(script)), vocabulary_(std::move(vocabulary)), adjustable_(std::move(adjustable)) {
  for (int i = 0; i < std::ssize(vocabulary_.channels); ++i)
    given_[vocabulary_.channels[i]] = {channel_of(vocabulary_, i), Type::number, Stage::sample};
  const int count = static_cast<int>(vocabulary_.outputs.size());
  outputs_ = ops::input("outputs", floats({std::max(count, 1)}));
  const Value flags = named(decided(outputs_, vocabulary_.are_exclusive), "most_probable");
  for (int i = 0; i < count; ++i) {
    const std::string& name = vocabulary_.outputs[i];
    given_[name] = {
        ops::quoted(with_offset(ops::slice_rows(outputs_, i, 1), vocabulary_.output_offsets, i),
                    written(name), false),
        Type::number, Stage::stream,
        vocabulary_.are_classes ? ops::quoted(ops::slice_rows(flags, i, 1), written(name), true) : nullptr};
  }
  if (vocabulary_.tracks > 0) add_track_names();
  if (const std::optional<bool> has_fixes = vocabulary_.has_fixes) {
    given_["has_fixes"] = literal(*has_fixes ? 1 : 0, Type::truth);
    given_["dt"] = {unknowns_.seconds = ops::input("dt", floats({1})), Type::number, Stage::stream};
    given_["first_fix"] = {unknowns_.first_fix = ops::input("first_fix", floats({1})), Type::truth,
                           Stage::stream};
    given_["fix_spread"] = {unknowns_.fix_spread = ops::input("fix_spread", floats({1})), Type::number,
                            Stage::stream};
  }
  for (const Statement& statement : script_.statements) reporting(script_.source, [&] { define(statement); });
}

void Translation::check_new(const Statement& statement) const {
  // Outputs become C macros in capitals, so their names must differ in more than case.
  const auto is_alike = [&](const Statement& other) {
    return lower_case(c_name(other.name)) == lower_case(c_name(statement.name));
  };
  const bool is_taken = &*std::ranges::find_if(script_.statements, is_alike) != &statement;
  // An event may have the name of the class that it reports. Later rules then mean the event.
  const bool reports_class = statement.kind == Kind::output && vocabulary_.are_classes &&
                             std::ranges::count(vocabulary_.outputs, statement.name) > 0;
  if (is_taken || (given_.contains(statement.name) && !reports_class)) {
    throw RuleError{
        statement.name_extent,
        fmt::format("{} is {} already", statement.name, is_taken ? "defined" : "a class or a channel"),
        "Choose another name."};
  }
}

void Translation::define(const Statement& statement) {
  check_new(statement);
  current_ = statement.name;
  states_ = 0;
  if (statement.kind == Kind::layer) {
    layers_[statement.name] = std::make_shared<Statement>(statement);
    return;
  }
  if (statement.kind == Kind::state || statement.kind == Kind::next || statement.kind == Kind::measure)
    return define_equation(statement);
  if (statement.kind == Kind::output && unknowns_.seconds)
    throw RuleError{statement.name_extent, "odometry's result is its filter's state, and has no outputs",
                    "Remove this."};
  Term made = statement.kind == Kind::param ? param(statement) : term(*statement.value);
  if (statement.kind == Kind::output) {
    made = in_stream(as_one_value(made.most_probable ? as_truth(made) : as_amount(made)));
    if (made.type == Type::number) made = {finite(made.value), Type::number, Stage::stream};
  }
  if (statement.kind == Kind::feature &&
      (as_amount(made).stage == Stage::stream || made.stage == Stage::constant)) {
    throw RuleError{made.extent, "a feature must come from the window's channels alone",
                    "Classes and time operators belong in outputs."};
  }
  if (made.stage == Stage::stream && !made.most_probable) {
    // An output keeps its own text, which is used to explain an event.
    const bool has_quote = is_op(made.value, ops::kQuoted) && statement.kind != Kind::output &&
                           statement.value->form != Expression::Form::name;
    made.value = named(
        ops::quoted(has_quote ? made.value->inputs[0] : made.value, statement.name, made.type == Type::truth),
        statement.name);
  }
  defined_[statement.name] = made;
}

void Translation::define_equation(const Statement& statement) {
  const std::string subject = statement.subject();
  if (!unknowns_.seconds)
    throw RuleError{statement.extent, "only odometry has a filter",
                    R"(Remove this, or set kind = "odometry".)"};
  const Statement* state = script_.find(subject);
  if (statement.kind == Kind::next && !(defined_.contains(subject) && state->kind == Kind::state))
    throw RuleError{statement.name_extent, subject + " is not a state",
                    fmt::format("Give its first value above, as in: state {} = noise(10)", subject)};
  const size_t most = statement.kind == Kind::measure ? kMostMeasures : kMostStates;
  if (script_.names_of(statement.kind).size() > most)
    throw RuleError{statement.extent, fmt::format("there are more than {} of these", most), "Remove some."};
  current_ = subject;
  const Term made = as_one_value(as_number(term(*statement.value)));
  if (statement.kind != Kind::state) {
    defined_[statement.name] = made;
    return;
  }
  defined_["state " + subject] = made;
  defined_[subject] = {unknowns_.states.emplace_back(ops::input(subject, floats({1}))), Type::number,
                       Stage::stream};
}

Term Translation::noise(const Expression& call, std::vector<Term> arguments) {
  if (arguments.size() != 1)
    throw RuleError{call.extent, "noise takes 1 value", "Give its standard deviation."};
  if (unknowns_.noises.size() == kMostNoises)
    throw RuleError{call.extent, fmt::format("there are more than {} noises", kMostNoises), "Remove some."};
  const Term standard_deviation = in_stream(as_one_value(as_number(arguments[0])));
  return {ops::multiply(unknowns_.noises.emplace_back(ops::input("noise", floats({1}))),
                        standard_deviation.value),
          Type::number, Stage::stream};
}

Term Translation::param(const Statement& statement) const {
  const Expression &low = statement.bounds[0], &high = statement.bounds[1];
  const Expression value = statement.value.value_or(low);
  if (low.form != high.form || value.form != low.form)
    throw RuleError{low.extent, "a param's value and bounds mix times and numbers",
                    "Give each its unit, as in 10s in 5s..20s."};
  if (low.number > value.number || value.number > high.number)
    throw RuleError{value.extent, "this is outside the param's range",
                    "Write the lower bound first, and a value between the two."};
  Term made = literal(value.number, low.form == Expression::Form::duration ? Type::duration : Type::number);
  if (!adjustable_.contains(statement.name)) return made;
  ProgramParam kept{statement.name, static_cast<float>(value.number)};
  if (made.type == Type::duration) {
    kept = {kept.name, kept.value, ProgramParam::Unit::seconds, 0};
  } else if (is_count(script_, statement.name)) {
    const auto most = static_cast<float>(std::min<double>(high.number, kMostTimes));
    kept = {kept.name, kept.value, ProgramParam::Unit::count, 1, most};
  }
  made.value = param_constant(kept);
  return made;
}

Term Translation::weight(const Statement& statement) {
  if (!make_weight_)
    throw RuleError{statement.name_extent, "only a layer in the network is trained",
                    "Set model.layer to its name, and do not call it in a rule."};
  Shape shape;
  for (const Expression& size : statement.bounds)
    shape.push_back(whole_number(term(size), 1, kMostWeightSize));
  const double centre = number_of(as_number(term(*statement.value)));
  const double spread = statement.spread ? number_of(as_number(term(*statement.spread))) : 0;
  const std::string name = fmt::format("{}_{}{}", current_, statement.name, ++weights_);
  return {(*make_weight_)(name, shape.empty() ? Shape{1} : shape, centre, spread), Type::number,
          Stage::learned};
}

Term Translation::term(const Expression& expression) try {
  if (!expression.operands.empty() && ++operations_ > kMostOperations) {
    throw RuleError{
        expression.extent,
        fmt::format("with their layers written out, the rules have more than {} operations", kMostOperations),
        "Shorten them."};
  }
  if (expression.operands.empty() && ++operands_ > kMostOperands) {
    throw RuleError{expression.extent,
                    fmt::format("with their layers written out, the rules use more than {} names and numbers",
                                kMostOperands),
                    "Shorten them."};
  }
  Term made = unfolded(expression);
  made.extent = expression.extent;
  if (made.stage == Stage::constant && !made.value->data && !expression.operands.empty())
    made.value = folded(finite(made.value));
  if (made.stage == Stage::stream && !expression.operands.empty() && !made.most_probable)
    made.value = ops::quoted(made.value, words_at(expression.extent), made.type == Type::truth);
  return made;
} catch (const GraphError& error) {
  throw RuleError{expression.extent, fmt::format("this cannot be computed ({})", error.what()),
                  "Check its size, and the window's."};
}

Term Translation::unfolded(const Expression& expression) {
  if (expression.form == Form::name) return named_term(expression);
  if (expression.operands.empty()) {
    return literal(expression.number, expression.form == Form::number     ? Type::number
                                      : expression.form == Form::duration ? Type::duration
                                                                          : Type::truth);
  }
  std::vector<Term> operands;
  for (const Expression& operand : expression.operands) operands.push_back(term(operand));
  if (expression.form == Form::call) return call(expression, std::move(operands));
  if (expression.word == "[") return indexed(operands[0], operands[1]);
  if (is_timer(expression.word)) return timed(expression, std::move(operands));
  const Stage stage = unify(operands);
  Term made = arithmetic(expression.word, std::move(operands), stage == Stage::learned);
  made.stage = stage;
  return made;
}

Term Translation::named_term(const Expression& name) const {
  std::vector<std::string> known;
  for (const Scope* scope : {locals_ ? &*locals_ : &defined_, &defined_, &given_}) {
    if (scope->contains(name.word)) return scope->at(name.word);
    for (const auto& [other, value] : *scope) {
      if (std::ranges::count(known, other) == 0) known.push_back(other);
    }
  }
  const Statement* later = script_.find(name.word);
  if (later && later->kind == Kind::layer)
    throw RuleError{name.extent, name.word + " is a layer", fmt::format("Call it, as in {}(x).", name.word)};
  if (later)
    throw RuleError{name.extent, name.word + " is used before it is defined",
                    "Define it above. For its last value, there is previous(...) of another rule."};
  throw RuleError{name.extent, fmt::format("there is no class, channel or rule {}", written(name.word)),
                  suggest(name.word, known)};
}

Term Translation::call(const Expression& call, std::vector<Term> arguments) {
  if (layers_.contains(call.word))
    return layer_call(*layers_.at(call.word), std::move(arguments), call.extent);
  if (shipped_layers().find(call.word)) return shipped_call(call, std::move(arguments));
  std::vector<std::string> known = function_names();
  for (const OwnFunction& function : vocabulary_.functions) {
    if (known.emplace_back(function.code.function) == call.word)
      return own_call(function, std::move(arguments));
  }
  if (std::ranges::count(stream_functions(), call.word) > 0) return timed(call, std::move(arguments));
  if (vocabulary_.tracks > 0) {
    for (const char* name : {"inside", "crossed"}) {
      if (known.emplace_back(name) == call.word) return counted_tracks(call, arguments);
    }
  }
  if (call.word == "noise" && unknowns_.seconds) return noise(call, std::move(arguments));
  if (std::ranges::count(known, call.word) == 0) {
    std::ranges::copy(stream_functions(), std::back_inserter(known));
    for (const Statement& layer : shipped_layers().statements) known.push_back(layer.name);
    for (const auto& [name, layer] : layers_) known.push_back(name);
    throw RuleError{call.extent, "there is no function " + call.word, suggest(call.word, known)};
  }
  unify(arguments);
  return built_in(call, std::move(arguments));
}

// A built-in layer's text is not the user's, so a mistake inside it is reported at the call.
Term Translation::shipped_call(const Expression& call, std::vector<Term> arguments) try {
  if (arguments[0].stage != Stage::learned)
    throw RuleError{
        {}, call.word + " works only inside the network", "Call it in a layer, on that layer's input."};
  return layer_call(*shipped_layers().find(call.word), std::move(arguments), call.extent);
} catch (RuleError& fault) {
  fault.extent = call.extent;
  throw;
}

Term Translation::own_call(const OwnFunction& function, std::vector<Term> arguments) {
  const ops::OwnCode& code = function.code;
  if (code.state > 0) arguments[0] = in_stream(arguments[0]);
  const Stage stage = unify(arguments);
  if (stage == Stage::learned)
    throw RuleError{arguments[0].extent, "a C function has no gradient",
                    "Use it in a feature or an output, and not in a layer."};
  std::vector<Value> parts;
  parts.reserve(arguments.size());
  for (const Term& argument : arguments) parts.push_back(ops::flatten(as_amount(argument).value));
  const Value x = finite(ops::concat(parts));
  const Value params = function.params.empty() ? ops::zeros({1}) : ops::constant(Tensor::of(function.params));
  const Value result =
      code.state > 0 ? ops::slice_rows(ops::own_step(new_state_name(), code, x, params), 0, code.outputs)
                     : ops::own_call(code, x, params);
  return {result, Type::number, stage == Stage::sample ? Stage::window : stage};
}

Term Translation::layer_call(const Statement& layer, std::vector<Term> arguments, Extent extent) {
  if (arguments.size() != layer.arguments.size())
    throw RuleError{extent, fmt::format("{} takes ({})", layer.name, join(layer.arguments)),
                    "Give it that many values. The layer in model.layer gets one."};
  if (++depth_ > kMostCallDepth)
    throw RuleError{extent, fmt::format("layers call each other more than {} deep", kMostCallDepth),
                    "A layer cannot call itself."};
  std::optional<Scope> outer = std::exchange(locals_, Scope());
  for (size_t i = 0; i < arguments.size(); ++i) (*locals_)[layer.arguments[i]] = arguments[i];
  for (const Statement& statement : layer.body) {
    if (locals_->contains(statement.name))
      throw RuleError{statement.name_extent, statement.name + " is defined already", "Choose another name."};
    Term made = statement.kind == Kind::weight ? weight(statement) : term(*statement.value);
    if (statement.kind != Kind::weight && made.stage == Stage::learned)
      made.value = named(ops::quoted(made.value, statement.name, false),
                         fmt::format("{}_{}", layer.name, statement.name));
    locals_->emplace(statement.name, std::move(made));
  }
  Term result = term(*layer.value);
  locals_ = std::move(outer);
  --depth_;
  return result;
}

Stage Translation::unify(std::vector<Term>& terms) {
  const Stage last = std::ranges::max(terms, {}, &Term::stage).stage;
  if (last < Stage::stream)
    return std::ranges::count(terms, Stage::sample, &Term::stage) > 0 ? Stage::sample : last;
  for (Term& term : terms) {
    if (term.stage == Stage::constant || term.stage == last) continue;
    if (last == Stage::learned)
      throw RuleError{term.extent, "a layer sees only its input, its weights and constants",
                      "Pass this to the network as a feature."};
    term = in_stream(term);
  }
  return last;
}

Term Translation::in_stream(Term term) {
  if (term.stage == Stage::learned)
    throw RuleError{term.extent, "a layer cannot keep anything over time", "Use this operator in an output."};
  term = latest(std::move(term));
  if (term.stage == Stage::window) {
    const auto known = std::ranges::find(signals_, term.value, &std::pair<Value, Value>::second);
    const Value stand_in =
        known != signals_.end()
            ? known->first
            : signals_.emplace_back(ops::input("signal", term.value->type), term.value).first;
    term.value = ops::quoted(stand_in, words_at(term.extent), term.type == Type::truth);
  }
  term.stage = Stage::stream;
  return term;
}

// Returns the text on one line, without comments.
std::string Translation::words_at(Extent extent) const {
  std::istringstream lines(script_.text_of(extent));
  std::vector<std::string> words;
  for (std::string line, word; std::getline(lines, line);) {
    for (std::istringstream rest(line); rest >> word && !word.starts_with('#');) words.push_back(word);
  }
  return join(words, " ");
}

bool Translation::is_condition(const std::string& name) const {
  const Term& term = defined_.at(name);
  return term.type == Type::truth && term.stage != Stage::sample && term.value->type.count() == 1;
}

void Translation::require_condition(const std::string& name) {
  reporting(script_.source, [&] {
    Term& term = defined_.at(name) = as_one_value(as_truth(defined_.at(name)));
    if (term.stage != Stage::stream)
      throw RuleError{term.extent, "this does not depend on the model's outputs",
                      "Name a class or a target in it."};
  });
}

Value Translation::window_condition(const std::string& name) const {
  return reporting(script_.source, [&] {
    const Extent extent = script_.find(name)->name_extent;
    if (!defined_.contains(name) || !is_condition(name) || defined_.at(name).stage == Stage::stream)
      throw RuleError{extent, name + " must be true or false of the window's channels alone",
                      fmt::format("Write it as in: {} = variance(ax) < 0.01", name)};
    return defined_.at(name).value;
  });
}

RuleGraphs Translation::reasoning(const std::vector<std::string>& names) const {
  Translation copy = *this;
  std::vector<Value> parts{outputs_};
  for (const std::string& name : names)
    parts.push_back(
        copy.in_stream(defined_.contains(name) ? defined_.at(name) : as_truth(given_.at(name))).value);
  const Graph whole{{outputs_}, {named(ops::concat(parts), "result")}};
  const std::vector<Value> order = schedule(whole);
  std::erase_if(copy.signals_,
                [&](const auto& signal) { return std::ranges::count(order, signal.first) == 0; });
  if (copy.signals_.empty()) return {nullptr, whole};

  std::vector<Value> sources;
  sources.reserve(copy.signals_.size());
  for (const auto& [stand_in, source] : copy.signals_) sources.push_back(source);
  const Value signals = named(finite(ops::concat(sources)), "rule_signals"),
              input = ops::input("signals", signals->type);
  std::map<Value, Value> slices;
  int first = 0;
  for (const auto& [stand_in, source] : copy.signals_) {
    slices[stand_in] = ops::slice_rows(input, first, source->type.count());
    first += source->type.count();
  }
  return {signals, {{outputs_, input}, substitute(whole, slices).outputs}};
}

RuleGraphs Translation::adjustable_reasoning(const std::vector<std::string>& names) const {
  const std::set<std::string> trained = read_by_network(script_);
  std::set<std::string> adjustable;
  for (const std::string& name : script_.names_of(Kind::param)) {
    if (!trained.contains(name)) adjustable.insert(name);
  }
  for (;;) {
    try {
      return Translation(script_, vocabulary_, adjustable).reasoning(names);
    } catch (const FixedParams& fixed) {
      for (const std::string& name : fixed.names) adjustable.erase(name);
    }
  }
}

std::vector<Term> Translation::features() const {
  std::vector<Term> terms;
  for (const std::string& name : script_.names_of(Kind::feature)) {
    Term& term = terms.emplace_back(defined_.at(name));
    term.value = named(finite(term.value), name);
  }
  return terms;
}

Value Translation::layer(const std::string& name, const Value& x, const std::vector<int>& sizes,
                         const WeightMaker& make_weight) {
  const Statement& statement = *layers_.at(name);
  std::vector<Term> arguments{{x, Type::number, Stage::learned, nullptr, statement.name_extent}};
  for (const int size : sizes) arguments.push_back(literal(size));
  current_ = name;
  make_weight_ = &make_weight;
  const Value result = reporting(script_.source, [&] {
    const Term made = as_amount(layer_call(statement, arguments, statement.name_extent));
    if (made.stage != Stage::learned)
      throw RuleError{made.extent, "this does not depend on the layer's input",
                      "Return something that does."};
    return made.value;
  });
  make_weight_ = nullptr;
  return named(ops::quoted(result, name, false), name);
}

}  // namespace motesmith::rules
