#pragma once

#include <stdexcept>
#include <string>

namespace motesmith::importer {

// Why a file cannot be imported. import_tflite adds the file's name and the operator at fault.
struct ImportError : std::runtime_error {
  ImportError(const std::string& cause, const char* advice) : std::runtime_error(cause), remedy(advice) {}
  const char* remedy;
};

inline constexpr const char* kConvertAgain = "The file may be damaged or cut off. Copy or convert it again.";
inline constexpr const char* kChangeModel =
    "Change the model and convert it again. docs/tflite.md lists what is supported.";

// A rule of the format.
inline void expect(bool holds, const char* cause) {
  if (!holds) throw ImportError(cause, kConvertAgain);
}

// A limit of ours, which a sound file may break.
inline void support(bool holds, const char* cause) {
  if (!holds) throw ImportError(cause, kChangeModel);
}

}  // namespace motesmith::importer
