#include "graph/tensor.h"

#include <fmt/format.h>

#include <array>
#include <numeric>

namespace motesmith {
namespace {

struct ElementFacts {
  const char* name;
  const char* c_type;
  int bytes;
};

const ElementFacts& facts(Element element) {
  static constexpr std::array<ElementFacts, 7> kFacts{{{"f32", "float", 4},
                                                       {"i32", "int32_t", 4},
                                                       {"i16", "int16_t", 2},
                                                       {"i8", "int8_t", 1},
                                                       {"u8", "uint8_t", 1},
                                                       {"u16", "uint16_t", 2},
                                                       {"f64", "double", 8}}};
  return kFacts.at(static_cast<size_t>(element));
}

}  // namespace

int bytes_of(Element element) { return facts(element).bytes; }
const char* name_of(Element element) { return facts(element).name; }
const char* c_type_of(Element element) { return facts(element).c_type; }

std::vector<int> row_major_steps(const Shape& shape) {
  std::vector<int> steps(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) steps[axis - 2] = steps[axis - 1] * shape[axis - 1];
  return steps;
}

int TensorType::count() const { return std::accumulate(shape.begin(), shape.end(), 1, std::multiplies()); }

TensorType TensorType::row() const {
  return with_shape(shape.size() > 1 ? Shape(shape.begin() + 1, shape.end()) : Shape{1});
}

std::string to_string(const TensorType& type) {
  return fmt::format("{}[{}]", name_of(type.element), fmt::join(type.shape, ","));
}

}  // namespace motesmith
