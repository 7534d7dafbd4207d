#pragma once

#include "base/files.h"

namespace motesmith {

// The last line of each exported text file names its model, and has a hash of the rest. It is in the file, so
// that it goes along wherever the file is copied.
TextFile stamped(TextFile file, const std::string& model);

struct Provenance {
  enum class Owner { nobody, user, this_model, other_model };
  // Without a stamp, nothing shows whether a generated file was edited.
  enum class State { as_written, edited, unknown };

  Owner owner = Owner::nobody;
  State state = State::as_written;
  std::string hash;  // of the file as it was written, if it has a stamp
};
Provenance provenance_of(const fs::path& file, const std::string& model);

// What a stamp would record of this text.
std::string stamp_hash(std::string text);

}  // namespace motesmith
