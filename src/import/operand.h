#pragma once

#include "graph/graph.h"

namespace motesmith::importer {

// In one tensor. Sums of a few sizes therefore fit an int.
inline constexpr int kMostValues = 1 << 24;

// A double holds every element type exactly.
using Numbers = std::vector<double>;

// One of the file's tensors: either a node's result, or numbers that are known already.
struct Operand {
  Element element = Element::f32;
  Shape shape;  // the file's, batch included; a scalar has no axes
  Quantization quantization;
  int scale_axis = 0;  // of weights with several scales
  // Has the same values in the same order, but in any shape. So a reshape costs no node until an op needs
  // one.
  Value value;
  std::shared_ptr<const Numbers> numbers;

  int rank() const { return static_cast<int>(shape.size()); }
  int count() const;
  // Checks an axis, which counts from the end if it is negative.
  int axis(int index) const;
  Operand with_shape(Shape other) const;
  Operand with_numbers(Numbers others) const;

  // A node of this shape, or of any that needs no reshape.
  Value as(const Shape& wanted) const;
  Value node() const;
};

Operand operand_of(const Value& value, Shape shape);
Operand integers_of(Numbers numbers, Shape shape);

// Refuses a shape that is too large.
int count_of(const Shape& shape);
// How far apart neighbours along each axis lie.
std::vector<int> steps_of(const Shape& shape);
Shape without_ones(Shape shape);
Shape without_batch(Shape shape);

// As the ops of these names. The first two keep a constant a constant.
Operand rearranged(const Operand& x, const Shape& shape, const std::vector<int>& steps, int first = 0);
Operand transposed(const Operand& x, const std::vector<int>& order);
Operand padded(const Operand& x, const std::vector<int>& before, const std::vector<int>& after, float value);
// An int8 or uint8 constant's real values.
Operand dequantized(const Operand& constant);

}  // namespace motesmith::importer
