#include "target/meter.h"

namespace motesmith {

MeterOpener read_meter(const TomlTable& board_file, const fs::path&) {
  if (!board_file.find("meter")) return {};
  board_file.table("meter", {"kind"}).fail("kind", "no meter is known", "Remove the [meter] table.");
}

}  // namespace motesmith
