#include "search/surrogates/encoding.h"

#include <algorithm>

namespace motesmith {
namespace {

bool exclude_each_other(const Parameter& a, const Parameter& b) {
  return std::ranges::any_of(a.when, [&](const auto& condition) {
    const auto theirs = b.when.find(condition.first);
    return theirs != b.when.end() &&
           std::ranges::find_first_of(condition.second, theirs->second) == condition.second.end();
  });
}

}  // namespace

Encoding::Encoding(const Space& space, Form form) {
  for (const Parameter& parameter : space.parameters) {
    Axis axis(parameter.domain);
    if (axis.count() == 1) continue;
    const bool slides = form == Form::sliders;
    const int width = slides || axis.ordered() || axis.count() == 2 ? 1 : static_cast<int>(axis.count());
    const auto is_taken = [&](int coordinate) {
      return !slides || std::ranges::any_of(fields_, [&](const Field& field) {
        return field.first == coordinate && !exclude_each_other(parameter, field.parameter);
      });
    };
    int first = 0;
    while (first < std::ssize(owners_) && is_taken(first)) ++first;
    if (first == std::ssize(owners_)) owners_.insert(owners_.end(), width, parameter_count());
    fields_.push_back({parameter, std::move(axis), first, width});
  }
}

Eigen::VectorXd Encoding::encode(const Point& point) const {
  constexpr double kChosen = std::numbers::sqrt2 / 2;
  Eigen::VectorXd coordinates = Eigen::VectorXd::Constant(std::ssize(owners_), 0.5);
  for (const auto& [parameter, axis, first, width] : fields_) {
    const auto entry = point.find(parameter.name);
    if (width > 1) coordinates.segment(first, width).setConstant(entry == point.end() ? kChosen / width : 0);
    if (entry == point.end()) continue;
    const double position = axis.position(entry->second);
    coordinates[first + std::lround(position * (width - 1))] = width == 1 ? position : kChosen;
  }
  return coordinates;
}

Eigen::MatrixXd Encoding::encode(std::span<const Point> points) const {
  Eigen::MatrixXd columns(owners_.size(), points.size());
  for (int i = 0; i < columns.cols(); ++i) columns.col(i) = encode(points[i]);
  return columns;
}

Eigen::VectorXd Encoding::spreads() const {
  Eigen::VectorXd squares(parameter_count());
  for (const Field& field : fields_) {
    const double count = field.axis.count();
    squares[owners_[field.first]] = field.width == 1 ? (1 + 2 / (count - 1)) / 6 : 1 - 1 / count;
  }
  return squares.cwiseSqrt();
}

}  // namespace motesmith
