#pragma once

#include <set>

#include "compile/executable.h"

namespace motesmith {

// Prints routines as C statements, and collects the constants and kernels that those use.
class RoutinePrinter {
 public:
  // With `blanks`, the values of large arrays go there by name, and are not printed.
  explicit RoutinePrinter(std::string model_name, std::map<std::string, Bytes>* blanks = nullptr)
      : model_name_(std::move(model_name)), blanks_(blanks) {}

  // Prints the body of a function in which `workspace`, any `state`, and the named inputs are in scope.
  std::string statements(const Routine& routine);
  // Prints a routine as the static function NAME_do_ENTRY.
  std::string function(const Routine& routine);
  std::string address(const Routine& routine, const Place& place, const char* c_type = nullptr);

  const std::string& constants() const { return constants_; }
  const std::set<std::string>& kernels() const { return kernels_; }
  // Returns the names of the user's own functions, grouped by their source text.
  const std::map<std::string, std::set<std::string>>& own_functions() const { return own_functions_; }

 private:
  std::string call_text(const Routine& routine, const Call& call, const std::string& indent);
  const std::string& constant_name(const Buffer& buffer);

  std::string model_name_;
  std::map<std::string, Bytes>* blanks_;
  std::string constants_;
  std::set<std::string> kernels_;
  std::map<std::string, std::set<std::string>> own_functions_;
  // Constants are keyed by their type and contents, so that equal tables are stored once.
  std::map<std::pair<std::string, Bytes>, std::string> names_;
  std::set<std::string> used_names_;
};

}  // namespace motesmith
