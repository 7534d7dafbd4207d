#pragma once

#include <stdexcept>
#include <string>

namespace motesmith::importer {

// This says why a file cannot be imported. The importer adds the file's name and the operator at fault.
struct ImportError : std::runtime_error {
  ImportError(const std::string& cause, const char* advice) : std::runtime_error(cause), remedy(advice) {}
  const char* remedy;
};

inline constexpr const char* kConvertAgain = "The file may be damaged or cut off. Copy or convert it again.";
inline constexpr const char* kChangeModel =
    "Change the model and convert it again. docs/compiler.md lists what is supported.";

// Throws an ImportError if the file breaks a rule of its format.
inline void expect(bool holds, const char* cause) {
  if (!holds) throw ImportError(cause, kConvertAgain);
}

// Throws an ImportError if a valid file needs something that Motesmith does not support.
inline void support(bool holds, const char* cause) {
  if (!holds) throw ImportError(cause, kChangeModel);
}

}  // namespace motesmith::importer
