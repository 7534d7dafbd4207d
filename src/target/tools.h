#pragma once

#include <string>
#include <vector>

namespace motesmith {

struct ToolStatus {
  std::string name;
  bool ok = false;
  std::string detail;     // It gives the tool's version or path, or what is wrong with it.
  std::string remedy;     // It is empty if the tool works.
  bool optional = false;  // If it is true, most boards do not need the tool.
};

// Tries each tool that measuring needs. A broken tool is reported in the result, not by an exception.
std::vector<ToolStatus> check_tools();

}  // namespace motesmith
