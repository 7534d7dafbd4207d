#include "search/goal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace motesmith {
namespace {

double measured(const Measures& measures, const Aim& aim) {
  return measures.contains(aim.name) ? measures.at(aim.name) : NAN;
}

}  // namespace

double Aim::usage(double value) const {
  const double excess = (maximises ? *limit - value : value - *limit) / (*limit == 0 ? 1 : std::abs(*limit));
  return excess > 0 ? std::max(1 + excess, std::nextafter(1.0, 2.0)) : 1 / (1 - excess);
}

double Goal::merit(const Measures& measures) const {
  double sum = 0;
  for (const Aim& aim : aims) {
    if (aim.weight == 0) continue;
    const double gain = aim.gain(measured(measures, aim));
    if (method == Method::pareto) return gain;
    sum += method == Method::weights ? aim.weight * gain
                                     : std::pow(aim.weight * (gain - aim.gain(aim.ideal)), 2);
  }
  return method == Method::weights ? sum : -std::sqrt(sum);
}

Gains Goal::gains(const Measures& measures) const {
  Gains all;
  for (const Aim& aim : aims) {
    if (aim.is_on_front) all.push_back(aim.gain(measured(measures, aim)));
  }
  return all;
}

double Goal::hypervolume(const std::vector<Measures>& trials) const {
  std::vector<Gains> points(trials.size());
  std::ranges::transform(trials, points.begin(), [&](const Measures& trial) { return gains(trial); });
  Gains reference;
  for (const Aim& aim : aims) {
    if (!aim.is_on_front) continue;
    double worst = INFINITY;
    for (const Gains& point : points) worst = std::min(worst, point[reference.size()]);
    reference.push_back(aim.reference ? aim.gain(*aim.reference) : worst);
  }
  return motesmith::hypervolume(std::move(points), reference);
}

bool Goal::weighs(const std::string& name) const {
  return std::ranges::any_of(aims, [&](const Aim& aim) { return aim.name == name && aim.weight > 0; });
}

std::optional<double> Goal::limit_of(const std::string& name) const {
  const auto aim = std::ranges::find(aims, name, &Aim::name);
  return aim == aims.end() ? std::nullopt : aim->limit;
}

bool Goal::is_score_alone() const {
  return std::ranges::all_of(aims, [](const Aim& aim) { return (aim.weight > 0) == (aim.name == kScore); });
}

std::string to_string(const Goal& goal) {
  std::string text = std::array{"weights", "ideal", "pareto"}.at(static_cast<size_t>(goal.method));
  for (const Aim& aim : goal.aims) {
    if (aim.weight > 0)
      text += fmt::format(", {}{:g} x {} / {:g}", aim.maximises ? "+" : "-", aim.weight, aim.name, aim.per);
    if (aim.weight > 0 && goal.method == Goal::Method::ideal) text += fmt::format(" toward {:g}", aim.ideal);
    if (aim.limit) text += fmt::format(", {} {} {:g}", aim.name, aim.maximises ? ">=" : "<=", *aim.limit);
  }
  return text;
}

}  // namespace motesmith
