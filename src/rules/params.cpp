#include "rules/params.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace motesmith::rules {
namespace {

bool is_whole(const Statement& param) {
  const auto has_only_digits = [](const Expression& bound) {
    return bound.word.find_first_not_of("0123456789") == std::string::npos;
  };
  return std::ranges::all_of(param.bounds, has_only_digits) &&
         (!param.value || has_only_digits(*param.value));
}

std::string value_text(const Statement& param, const ParamValue& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return std::to_string(*whole);
  const double low = param.bounds[0].number, high = std::max(low, param.bounds[1].number);
  const double rounded = std::clamp(std::stod(fmt::format("{:.3g}", std::get<double>(value))), low, high);
  // The decimal point keeps the value from being read as a whole number.
  const std::string text = fmt::format("{}", rounded);
  return param.bounds[0].form == Expression::Form::duration ? text + "s"
         : text.find_first_of(".e") == std::string::npos    ? text + ".0"
                                                            : text;
}

void add_words(const Expression& expression, std::set<std::string>& words) {
  if (expression.form == Expression::Form::name || expression.form == Expression::Form::call)
    words.insert(expression.word);
  for (const Expression& operand : expression.operands) add_words(operand, words);
}

void add_words(const Statement& statement, std::set<std::string>& words) {
  for (const auto* part : {&statement.value, &statement.spread}) {
    if (*part) add_words(**part, words);
  }
  for (const Expression& size : statement.bounds) add_words(size, words);
  for (const Statement& inner : statement.body) add_words(inner, words);
}

bool counts_with(const Expression& expression, const std::string& param) {
  const std::vector<Expression>& operands = expression.operands;
  if (expression.form == Form::operation && expression.word == "times" && operands[1].form == Form::name &&
      operands[1].word == param)
    return true;
  return std::ranges::any_of(operands,
                             [&](const Expression& operand) { return counts_with(operand, param); });
}

}  // namespace

std::vector<Parameter> parameters_of(const Script& script) {
  std::vector<Parameter> parameters;
  for (const std::string& name : script.names_of(Statement::Kind::param)) {
    const Statement& param = *script.find(name);
    const double low = param.bounds[0].number, high = param.bounds[1].number;
    parameters.push_back(
        {kParamPrefix + name, is_whole(param) ? Domain(IntegerRange{std::llround(low), std::llround(high)})
                                              : Domain(RealRange{low, high, low > 0 && high >= 10 * low})});
  }
  return parameters;
}

bool is_time(const Script& script, const std::string& parameter) {
  const Statement* param =
      parameter.starts_with(kParamPrefix) ? script.find(parameter.substr(parameter.find('.') + 1)) : nullptr;
  return param && param->bounds.at(0).form == Expression::Form::duration;
}

Point values_of(const Script& script) {
  Point values;
  for (const std::string& name : script.names_of(Statement::Kind::param)) {
    const Statement& param = *script.find(name);
    const double value =
        param.value ? param.value->number : std::midpoint(param.bounds[0].number, param.bounds[1].number);
    values[kParamPrefix + name] =
        is_whole(param) ? ParamValue(int64_t{std::llround(value)}) : ParamValue(value);
  }
  return values;
}

Script with_values(const Script& script, const Point& values) {
  Source source = script.source;
  const Point written = values_of(script);
  for (auto param = script.statements.rbegin(); param != script.statements.rend(); ++param) {
    const auto value = values.find(kParamPrefix + param->name);
    if (param->kind != Statement::Kind::param || value == values.end()) continue;
    if (param->value && value->second == written.at(value->first)) continue;
    const size_t end = (param->value ? param->value->extent : param->name_extent).end;
    source.text.replace(param->name_extent.end, end - param->name_extent.end,
                        " = " + value_text(*param, value->second));
  }
  return parse(std::move(source));
}

bool is_count(const Script& script, const std::string& param) {
  return std::ranges::any_of(script.statements, [&](const Statement& statement) {
    return statement.value && counts_with(*statement.value, param);
  });
}

std::vector<std::string> holes_of(const Script& script) {
  std::vector<std::string> names = script.names_of(Statement::Kind::output);
  std::erase_if(names, [&](const std::string& name) {
    return script.find(name)->value->form != Expression::Form::hole;
  });
  return names;
}

Script with_rule(const Script& script, const std::string& name, const std::string& lines,
                 const std::string& rule) {
  const Statement& statement = *script.find(name);
  const Extent old = statement.value->extent;
  Source source = script.source;
  source.text.replace(old.first, old.end - old.first, rule).insert(statement.extent.first, lines);
  return parse(std::move(source));
}

std::set<std::string> read_by_network(const Script& script) {
  std::set<std::string> words;
  for (size_t known = 1; known != words.size();) {
    known = words.size();
    for (const Statement& statement : script.statements) {
      const bool is_root = statement.kind == Statement::Kind::feature ||
                           statement.kind == Statement::Kind::layer ||
                           (statement.name == kAtRest && !script.names_of(Statement::Kind::state).empty());
      if (is_root || words.contains(statement.name)) add_words(statement, words);
    }
  }
  return words;
}

}  // namespace motesmith::rules
