#include "problem/part_score.h"

#include <cmath>

namespace motesmith {

PartScore part_score(std::string name, size_t count, Measures measures) {
  std::erase_if(measures, [](const auto& entry) { return !std::isfinite(entry.second); });
  return {std::move(name), static_cast<int>(count), std::move(measures)};
}

}  // namespace motesmith
