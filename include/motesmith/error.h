#pragma once

#include <stdexcept>
#include <string>

namespace motesmith {

// A message may quote users' text, so each control character but the line end becomes a space.

// Something that the user can mend: bad input or a missing tool. Any other exception is our fault.
class InputError : public std::runtime_error {
 public:
  // `place` is a file, a file and line ("walk.csv:118"), a flag or a tool.
  InputError(const std::string& place, const std::string& cause, const std::string& remedy);
};

// No candidate met the limits. The message names the limit that binds.
class NothingFits : public std::runtime_error {
 public:
  explicit NothingFits(const std::string& message);
};

}  // namespace motesmith
