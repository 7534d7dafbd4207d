#pragma once

#include "base/files.h"

namespace motesmith {

// Appends a stamp, which is a last line with the model's name and a hash of the text. The stamp is inside the
// file so that it survives copying.
TextFile stamped(TextFile file, const std::string& model);

struct Provenance {
  enum class Owner { nobody, user, this_model, other_model };
  // Without a stamp, nothing shows whether a generated file was edited.
  enum class State { as_written, edited, unknown };

  Owner owner = Owner::nobody;
  State state = State::as_written;
  std::string hash;  // If the file has a stamp, this is the hash of the text as it was written.
};
Provenance provenance_of(const fs::path& file, const std::string& model);

// Returns the hash that a stamp would record for this text.
std::string stamp_hash(std::string text);

}  // namespace motesmith
