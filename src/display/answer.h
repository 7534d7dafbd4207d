#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "motesmith/motesmith.h"

namespace motesmith {

using Json = nlohmann::ordered_json;

// A command's result, as JSON with its version and as text.
api::Answer answer(const Json& fields, std::string_view text, const std::vector<std::string>& warnings = {});

template <class T>
Json value_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace motesmith
