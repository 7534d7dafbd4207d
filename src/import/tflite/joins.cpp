// This file imports the operators that concatenate or pad tensors.
#include <algorithm>

#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

Operand joined(std::vector<Operand> parts, int axis) {
  Operand y{parts[0].element, parts[0].shape, parts[0].quantization};
  y.shape[axis] = 0;
  for (const Operand& part : parts) {
    support(part.element == y.element && part.quantization == y.quantization,
            "its inputs differ in type or in scale");
    Shape like = part.shape;
    if (part.rank() == y.rank()) like[axis] = y.shape[axis];
    expect(like == y.shape, "its inputs' shapes do not match");
    y.shape[axis] += part.shape[axis];
    count_of(y.shape);
  }
  std::erase_if(parts, [](const Operand& part) { return part.count() == 0; });
  const Shape outer = without_ones({y.shape.begin(), y.shape.begin() + axis});
  const int rows = count_of(outer);
  if (std::ranges::all_of(parts, [](const Operand& part) { return part.numbers != nullptr; })) {
    Numbers numbers;
    for (int row = 0; row < rows; ++row) {
      for (const Operand& part : parts) {
        const auto width = std::ssize(*part.numbers) / rows;
        numbers.insert(numbers.end(), part.numbers->begin() + row * width,
                       part.numbers->begin() + (row + 1) * width);
      }
    }
    return y.with_numbers(std::move(numbers));
  }
  std::vector<Value> values;
  for (const Operand& part : parts) {
    Shape shape = outer;
    shape.push_back(part.count() / rows);
    values.push_back(part.as(shape));
  }
  return operand_of(ops::concat(values), y.shape);
}

std::vector<Operand> all_inputs(const OperatorContext& step) {
  std::vector<Operand> parts{step.in(0)};
  for (int i = 1; i < std::ssize(step.op.inputs); ++i) parts.push_back(step.in(i));
  return parts;
}

Operand import_concatenation(const OperatorContext& step) {
  const auto& options = step.options<schema::ConcatOptions>();
  return step.activated(joined(all_inputs(step), step.in(0).axis(options.axis())), options.activation());
}

Operand import_pack(const OperatorContext& step) {
  std::vector<Operand> parts = all_inputs(step);
  for (Operand& part : parts) part.shape.push_back(1);
  const int axis = parts[0].axis(step.options<schema::PackOptions>().axis());
  for (Operand& part : parts) {
    expect(part.rank() == parts[0].rank(), "its inputs' shapes do not match");
    std::rotate(part.shape.begin() + axis, part.shape.end() - 1, part.shape.end());
  }
  return joined(std::move(parts), axis);
}

Operand import_gather(const OperatorContext& step) {
  const auto& options = step.options<schema::GatherOptions>();
  const Operand& x = step.in(0);
  support(x.numbers && x.rank() == 1 && options.batch_axes() == 0, "its input is not a list of constants");
  x.axis(options.axis());
  Numbers picked;
  for (const int index : step.integers(1)) {
    expect(index >= 0 && index < x.shape[0], "an index is out of range");
    picked.push_back((*x.numbers)[index]);
  }
  return Operand{x.element, step.in(1).shape, x.quantization}.with_numbers(std::move(picked));
}

Operand import_pad(const OperatorContext& step) {
  const Operand& x = step.real(0);
  const std::vector<int> margins = step.integers(1);
  expect(std::ssize(margins) == 2 * x.rank(), "it needs two counts for each axis");
  std::vector<int> before, after;
  for (size_t i = 0; i < margins.size(); ++i) (i % 2 == 0 ? before : after).push_back(margins[i]);
  double value = step.declared().quantization.zero_point;
  if (step.has(2)) {
    support(step.real(2).numbers && step.real(2).count() == 1, "it does not pad with one constant value");
    value = step.real(2).numbers->front();
  }
  return padded(x, before, after, static_cast<float>(value));
}

constexpr OperatorImporter kJoinRules[] = {{Code::CONCATENATION, import_concatenation},
                                           {Code::PACK, import_pack},
                                           {Code::GATHER, import_gather, true},
                                           {Code::PAD, import_pad},
                                           {Code::PADV2, import_pad}};

}  // namespace

OperatorImporters join_importers() { return kJoinRules; }

}  // namespace motesmith::importer::tflite
