#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace motesmith {

enum class Element { f32, i32, i16, i8, u8, u16, f64 };

template <class T>
inline constexpr Element kElementOf = std::is_same_v<T, float>      ? Element::f32
                                      : std::is_same_v<T, double>   ? Element::f64
                                      : std::is_same_v<T, int32_t>  ? Element::i32
                                      : std::is_same_v<T, int16_t>  ? Element::i16
                                      : std::is_same_v<T, uint8_t>  ? Element::u8
                                      : std::is_same_v<T, uint16_t> ? Element::u16
                                                                    : Element::i8;

// Calls `action` with a zero of the element's C++ type, and returns its result.
template <class Action>
auto with_element(Element element, const Action& action) {
  switch (element) {
    case Element::f32:
      return action(float{});
    case Element::f64:
      return action(double{});
    case Element::i32:
      return action(int32_t{});
    case Element::i16:
      return action(int16_t{});
    case Element::u16:
      return action(uint16_t{});
    case Element::i8:
      return action(int8_t{});
    case Element::u8:
      break;
  }
  return action(uint8_t{});
}

int bytes_of(Element element);
const char* name_of(Element element);
const char* c_type_of(Element element);

// This is the shape of one example, with channels last. Batches exist only inside the trainer.
using Shape = std::vector<int>;

// Returns how many values apart the neighbours along each axis lie.
std::vector<int> row_major_steps(const Shape& shape);

// A quantised value q stands for scale * (q - zero_point). Weights have a scale for each index of their last
// axis.
struct Quantization {
  std::vector<float> scales;
  int zero_point = 0;

  float scale() const { return scales.at(0); }
  bool operator==(const Quantization&) const = default;
};

struct TensorType {
  Element element = Element::f32;
  Shape shape;
  Quantization quantization;

  int count() const;
  int bytes() const { return count() * bytes_of(element); }
  int channels() const { return shape.back(); }
  // Returns the number of rows, if the tensor is seen as a matrix with channels() columns.
  int rows() const { return count() / channels(); }
  TensorType with_shape(Shape other) const { return {element, std::move(other), quantization}; }
  // Returns the type of one slice along the first axis.
  TensorType row() const;
  bool operator==(const TensorType&) const = default;
};

inline TensorType floats(Shape shape) { return {Element::f32, std::move(shape)}; }

// Prints a type in the form "f32[128,6]".
std::string to_string(const TensorType& type);

struct Tensor {
  TensorType type;
  Bytes bytes;

  template <class T>
  static Tensor of(const std::vector<T>& values, Shape shape = {}, Quantization quantization = {}) {
    if (shape.empty()) shape = {static_cast<int>(values.size())};
    return {{kElementOf<T>, std::move(shape), std::move(quantization)}, to_bytes(values)};
  }

  template <class T>
  std::span<const T> values() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

}  // namespace motesmith
