#pragma once

#include <Eigen/Core>
#include <span>

#include "search/axis.h"

namespace motesmith {

// Encodes points as vectors, in which the extreme values of a parameter lie 1 apart. A fixed parameter takes
// no coordinate. An inactive one sits at the centre of its values, so it adds no distance between two points
// that both lack it.
class Encoding {
 public:
  enum class Form {
    // An ordered or two-valued parameter takes one coordinate, and any other takes one for each choice.
    one_hot,
    // This is TinyNS's slider matrix. Every parameter is one coordinate, so a boolean is a binary mask and a
    // choice is ordinal. Parameters that are never active together share a slider.
    sliders
  };

  explicit Encoding(const Space& space, Form form = Form::one_hot);

  Eigen::VectorXd encode(const Point& point) const;
  Eigen::MatrixXd encode(std::span<const Point> points) const;  // Each point becomes a column.

  // Parameters that share a slider count as one.
  int parameter_count() const { return owners_.empty() ? 0 : owners_.back() + 1; }
  // Returns the parameter that each coordinate belongs to.
  const std::vector<int>& owners() const { return owners_; }
  // Returns for each parameter the root-mean-square distance between two random values.
  Eigen::VectorXd spreads() const;

 private:
  struct Field {
    Parameter parameter;
    Axis axis;
    int first, width;
  };

  std::vector<Field> fields_;
  std::vector<int> owners_;
};

}  // namespace motesmith
