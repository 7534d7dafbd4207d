#pragma once

#include <string>
#include <string_view>

#include "report/wording.h"

namespace motesmith {

// Text for an HTML element or a quoted attribute.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool is_special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    safe += is_special ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return safe;
}

// With no heading, the first column is one.
std::string html_table(const TextTable& rows, bool has_heading);

}  // namespace motesmith
