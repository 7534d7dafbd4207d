#include "recipes/rulebook.h"

#include <fmt/core.h>

#include "base/assets.h"
#include "base/error.h"
#include "compile/passes/layer_values.h"
#include "models/backbone.h"
#include "rules/params.h"
#include "search/axis.h"

namespace motesmith {

Rulebook::Rulebook(const RuleSettings& settings, rules::Vocabulary vocabulary)
    : script_(rules::parse({settings.file, settings.text, settings.first_line})),
      vocabulary_(std::move(vocabulary)),
      functions_(settings.functions) {
  for (const FunctionSettings& function : functions_) ops::check_builds({function.name, function.source});
  if (!vocabulary_.has_fixes || !script_.names_of(rules::Statement::Kind::state).empty()) return;
  const auto add = [&](const std::string& name) {
    script_ = rules::with_more(script_, {name, std::string(assets().at("src/recipes/" + name))});
  };
  add("odometry.rules");
  if (*vocabulary_.has_fixes) add("gps.rules");
}

std::vector<Parameter> Rulebook::parameters(const rules::Script& script, bool of_network) const {
  const std::set<std::string> read = rules::read_by_network(script);
  std::vector<Parameter> chosen = rules::parameters_of(script);
  std::erase_if(chosen, [&](const Parameter& param) {
    return read.contains(param.name.substr(param.name.find('.') + 1)) != of_network;
  });
  for (const FunctionSettings& function : functions_) {
    if (read.contains(function.name) == of_network)
      std::ranges::copy(function.params, std::back_inserter(chosen));
  }
  return chosen;
}

std::vector<Parameter> Rulebook::tuned_parameters(const rules::Script& script) const {
  return parameters(script, false);
}

Point Rulebook::usual_values(const rules::Script& script) const {
  Point values = rules::values_of(script);
  for (const FunctionSettings& function : functions_) {
    for (const Parameter& param : function.params) values[param.name] = Axis(param.domain).at(0.5);
  }
  return values;
}

std::vector<Setting> Rulebook::settings() const {
  std::vector<Setting> all;
  const Point usual = usual_values(script_);
  for (const Parameter& parameter : parameters(script_, true))
    all.push_back({parameter, parameter.domain, usual.at(parameter.name)});
  std::vector<std::string> layers{kNoLayer};
  for (const rules::Statement& statement : script_.statements) {
    if (statement.kind == rules::Statement::Kind::layer && statement.arguments.size() == 1)
      layers.push_back(statement.name);
  }
  if (layers.size() > 1)
    all.push_back(only_with({{"model.layer", words({kNoLayer})}, words(layers)}, "model.backbone",
                            layered_backbones()));
  return all;
}

rules::Translation Rulebook::translated(const rules::Script& script, Point values, const Value& window,
                                        double period_s) const {
  values.merge(usual_values(script));
  rules::Vocabulary vocabulary = vocabulary_;
  vocabulary.window = window;
  vocabulary.period_s = period_s;
  for (const FunctionSettings& function : functions_) {
    rules::OwnFunction& own = vocabulary.functions.emplace_back(
        rules::OwnFunction{{function.name, function.source, function.outputs, function.state}});
    for (const Parameter& param : function.params) own.params.push_back(real_at(values, param.name));
  }
  return {rules::with_values(script, values), std::move(vocabulary)};
}

Value with_features(const Value& features, const std::vector<rules::Term>& more) {
  if (more.empty()) return features;
  std::vector<Value> parts = is_op(features, ops::kConcat) ? features->inputs : std::vector{features};
  const int rows = features->type.rows();
  for (const rules::Term& feature : more) {
    const int count = feature.value->type.count();
    const bool is_channel = feature.stage == rules::Stage::sample;
    Value part = is_channel ? ops::reshape(feature.value, {count, 1}) : ops::flatten(feature.value);
    if (is_channel && (count != rows || features->type.shape.size() == 1)) part = ops::mean(part);
    if (part->type.shape.size() < features->type.shape.size()) part = ops::repeat_rows(part, rows);
    parts.push_back(named(part, feature.value->name));
  }
  return named(ops::concat(parts), "features");
}

std::vector<std::string> feature_names(const Value& features, const std::vector<std::string>& channels) {
  std::vector<std::string> columns;
  for (const Value& part : is_op(features, ops::kConcat) ? features->inputs : std::vector{features}) {
    const int count = part->type.channels();
    const bool is_by_channel =
        count == std::ssize(channels) && std::ranges::count(rules::function_names(), part->name) > 0;
    for (int i = 0; i < count; ++i) {
      std::string name = part->name == "readings" ? rules::written(channels[i])
                         : is_by_channel ? fmt::format("{}({})", part->name, rules::written(channels[i]))
                         : count == 1    ? part->name
                                         : fmt::format("{}[{}]", part->name, i);
      columns.push_back(
          is_by_channel && is_op(part, ops::kCompress, ops::kCompressFixed) ? "log(" + name + ")" : name);
    }
  }
  if (features->type.rows() == 1) return columns;
  std::vector<std::string> names;
  for (int row = 0; row < features->type.rows(); ++row) {
    for (const std::string& column : columns) names.push_back(fmt::format("{}[{}]", column, row));
  }
  return names;
}

}  // namespace motesmith
