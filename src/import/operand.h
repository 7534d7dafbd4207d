#pragma once

#include "graph/graph.h"

namespace motesmith::importer {

// One tensor may have this many values, so that the sum of a few sizes still fits an int.
inline constexpr int kMostValues = 1 << 24;

// A double holds every element type exactly.
using Numbers = std::vector<double>;

// An operand is one of the file's tensors. It is either a node's result, or a constant whose numbers are
// known.
struct Operand {
  Element element = Element::f32;
  Shape shape;  // This is the file's shape, including the batch. A scalar has no axes.
  Quantization quantization;
  int scale_axis = 0;  // Weights with several scales have one for each index of this axis.
  // This node has the operand's values in the same order, but may have another shape. So a reshape costs no
  // node until an op needs one.
  Value value;
  std::shared_ptr<const Numbers> numbers;

  int rank() const { return static_cast<int>(shape.size()); }
  int count() const;
  // Checks an axis, which counts from the end if it is negative.
  int axis(int index) const;
  Operand with_shape(Shape other) const;
  Operand with_numbers(Numbers others) const;

  // `as` returns a node of the wanted shape, and `node` one of any shape that needs no reshape.
  Value as(const Shape& wanted) const;
  Value node() const;
};

Operand operand_of(const Value& value, Shape shape);
Operand integers_of(Numbers numbers, Shape shape);

// Counts a shape's values, and throws an ImportError if there are too many.
int count_of(const Shape& shape);
Shape without_ones(Shape shape);
Shape without_batch(Shape shape);

// These apply the ops of the same names. The first two return a constant if they are given one.
Operand rearranged(const Operand& x, const Shape& shape, const std::vector<int>& steps, int first = 0);
Operand transposed(const Operand& x, const std::vector<int>& order);
Operand padded(const Operand& x, const std::vector<int>& before, const std::vector<int>& after, float value);
// Returns an int8 or uint8 constant's real values.
Operand dequantized(const Operand& constant);

}  // namespace motesmith::importer
