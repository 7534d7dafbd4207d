#pragma once

#include "data/dataset.h"

namespace motesmith {

// What a column's heading says that it identifies.
enum class Identity { nothing, source, person };
Identity identity_of(const std::string& heading);

// The channels that number the rows, name their owner, or restate the label. A model that read one would
// score well and learn nothing that holds on a device.
struct Identifier {
  int channel = 0;
  std::string reason;  // for people: "numbers the rows"
  bool could_be_group = false;
  bool could_be_order = false;  // that of a table before it was shuffled
};
// Throws an InputError where a channel may as well be one of these as a reading. None is found if the task
// lists its channels.
std::vector<Identifier> find_identifiers(const Dataset& data, const DataOptions& options);

// With a warning that names each.
void remove_channels(Dataset& data, const std::vector<Identifier>& identifiers);

}  // namespace motesmith
