#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "base/error.h"
#include "base/files.h"

namespace motesmith {

// A folder of files for one test.
class Scratch {
 public:
  const fs::path& path() const { return folder_.path(); }

  fs::path write(const std::string& name, const std::string& text) const {
    folder_.write(name, text);
    return path() / name;
  }

  // Two channels and no time. No two takes are alike, so that none is reported as a copy.
  fs::path take(const std::string& name, int rows = 20) {
    std::string text = "ax,ay\n";
    ++takes_;
    for (int row = 0; row < rows; ++row) text += fmt::format("{},{}\n", row % 3, takes_ + row % 2);
    return write(name, text);
  }

 private:
  TemporaryFolder folder_;
  int takes_ = 0;
};

// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

// A message with `cause` on its first line, after the place, and `remedy` on its second.
MATCHER_P2(Says, cause, remedy, "") {
  const size_t line_end = arg.find("\n  ");
  return line_end != std::string::npos && arg.find(cause) < line_end &&
         arg.find(remedy, line_end) != std::string::npos;
}

inline auto mentions(const std::string& text) { return testing::Contains(testing::HasSubstr(text)); }

}  // namespace motesmith
