#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/bytes.h"
#include "base/files.h"

namespace motesmith {

// What boards/harness.c records about the model, word for word.
struct Manifest {
  uint32_t input, run, reset, push, self_test, fix, push_block;  // the functions' addresses
  uint32_t workspace_bytes, state_bytes, window_bytes, sample_bytes, output_bytes, result_bytes, fix_bytes;
};

// The third argument of the harness's push_block, which stands in for model_push_block's last three.
struct BlockCall {
  uint32_t samples;  // their address
  int32_t count;     // how many are offered, and afterwards how many were taken
};

// Linked firmware.
struct Image {
  struct Function {
    std::string name;
    uint32_t bytes;
  };

  uint32_t flash_origin = 0;
  Bytes flash;                    // all that is programmed into the chip
  int64_t model_flash_bytes = 0;  // its length without the harness
  uint32_t statics_origin = 0, static_bytes = 0;
  uint32_t start = 0, halt = 0;               // the start-up code's first instruction, and where it ends up
  Manifest manifest{};                        // zeros, if there is no model
  std::map<std::string, uint32_t> addresses;  // of all symbols
  std::map<uint32_t, Function> functions;     // by address, without the Thumb bit

  // The name of the function that holds `address`, or else the address itself.
  std::string place_of(uint32_t address) const;
};

Image read_image(const fs::path& elf_file);

}  // namespace motesmith
