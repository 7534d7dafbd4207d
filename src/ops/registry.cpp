#include "ops/registry.h"

#include <algorithm>

namespace motesmith {

std::span<const Op* const> all_ops() {
#define ADDRESS(op) &ops::op,
  static const Op* const kOps[] = {MOTESMITH_EACH_OP(ADDRESS)};
  return kOps;
}

const Op* find_op(std::string_view name) {
  const auto found = std::ranges::find(all_ops(), name, &Op::name);
  return found == all_ops().end() ? nullptr : *found;
}

}  // namespace motesmith
