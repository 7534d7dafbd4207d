#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "base/bytes.h"

// An empty optional is null.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <class Json>
  static void to_json(Json& to, const std::optional<T>& value) {
    to = value ? Json(*value) : Json();
  }
  static void from_json(const json& from, std::optional<T>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

// Bytes are a binary value, which CBOR and MessagePack store compactly.
template <>
struct nlohmann::adl_serializer<motesmith::Bytes> {
  static void to_json(json& to, const motesmith::Bytes& bytes) {
    to = json::binary(motesmith::from_bytes<uint8_t>(bytes));
  }
  static void from_json(const json& from, motesmith::Bytes& bytes) {
    bytes = motesmith::to_bytes(from.get_binary());
  }
};
