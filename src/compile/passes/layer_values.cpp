#include "compile/passes/layer_values.h"

#include <cfloat>

namespace motesmith {

Numbers numbers_of(const Value& constant) {
  return with_element(constant->type.element, [&]<class T>(T) {
    const auto values = constant->data->values<T>();
    return Numbers(values.begin(), values.end());
  });
}

Value constant_of(const Numbers& numbers, const TensorType& type) {
  return with_element(type.element, [&]<class T>(T) {
    std::vector<T> values(numbers.size());
    std::ranges::transform(numbers, values.begin(), [](double number) {
      if constexpr (std::is_integral_v<T>) return static_cast<T>(static_cast<int64_t>(number));
      return static_cast<T>(std::clamp<double>(number, -FLT_MAX, FLT_MAX));
    });
    return ops::constant({type, to_bytes(values)});
  });
}

}  // namespace motesmith
