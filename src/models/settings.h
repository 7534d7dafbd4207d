#pragma once

#include <algorithm>
#include <optional>

#include "search/space.h"

namespace motesmith {

// A setting is a search parameter with its default domain. A task may choose another domain within the wider
// `allowed` one.
struct Setting {
  Parameter parameter;
  Domain allowed;
  std::optional<ParamValue> usual;  // The first trials use this value, or else the domain's first.
};

// If it is on, the program takes slower kernels that have less code.
inline constexpr const char* kSmallCodeSetting = "model.small_code";

Choices integers(const std::vector<int>& values);
Choices reals(const std::vector<double>& values);
Choices words(const std::vector<std::string>& values);
inline Choices booleans() { return {{false, true}}; }

// Makes a setting that may take only its default values.
inline Setting one_of(std::string name, const Choices& choices) {
  return {{std::move(name), choices}, choices};
}

// Makes a setting that searches `values`, and allows any whole number from `least` to `most`.
inline Setting counted(std::string name, const std::vector<int>& values, int usual, int least, int most) {
  return {{std::move(name), integers(values)}, IntegerRange{least, most}, int64_t{usual}};
}

// Makes a setting active only while the setting `name` has one of these values.
inline Setting only_with(Setting setting, const std::string& name, const Choices& values) {
  setting.parameter.when[name] = values.values;
  return setting;
}

inline int integer_at(const Point& point, const std::string& name) {
  return static_cast<int>(std::get<int64_t>(point.at(name)));
}
inline const std::string& word_at(const Point& point, const std::string& name) {
  return std::get<std::string>(point.at(name));
}
// Reads a real setting, which may also be written as a whole number.
float real_at(const Point& point, const std::string& name);
// Reads a setting as the enumerator whose index its value has in `names`.
template <class Enum>
Enum named_at(const Point& point, const std::string& name, const Choices& names) {
  return static_cast<Enum>(std::ranges::find(names.values, point.at(name)) - names.values.begin());
}
// Reads a Boolean setting. An inactive one counts as false.
inline bool is_on(const Point& point, const std::string& name) {
  return point.contains(name) && std::get<bool>(point.at(name));
}

}  // namespace motesmith
