#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/bytes.h"
#include "base/files.h"

namespace motesmith {

// The description of the model that boards/harness.c stores. The two layouts must match.
struct Manifest {
  uint32_t input, run, reset, push, self_test, fix, push_block;  // These are addresses.
  uint32_t workspace_bytes, state_bytes, window_bytes, sample_bytes, output_bytes, result_bytes, fix_bytes;
};

// The third argument of the harness's push_block. It packs the last three arguments of model_push_block.
struct BlockCall {
  uint32_t samples;  // This is the address of the samples.
  int32_t count;     // The caller sets how many samples it offers, and the call sets how many it took.
};

// A linked firmware image.
struct Image {
  struct Function {
    std::string name;
    uint32_t bytes;
  };

  uint32_t flash_origin = 0;
  Bytes flash;                    // This is everything that is programmed into the chip.
  int64_t model_flash_bytes = 0;  // This is the size of the flash without the harness.
  uint32_t statics_origin = 0, static_bytes = 0;
  // This much of the statics is model_input's buffer, which firmware that streams does not link.
  uint32_t static_window_bytes = 0;
  uint32_t start = 0, halt = 0;  // These are the addresses at which the start-up code begins and ends.
  Manifest manifest{};           // It is all zeros if the image has no model.
  std::map<std::string, uint32_t> addresses;  // It holds the address of every symbol.
  std::map<uint32_t, Function> functions;     // The keys are addresses without the Thumb bit.

  // Writes the values of a constant array. The linker leaves out an array that nothing uses.
  void fill_in(const std::string& name, const Bytes& values);

  // Returns the name of the function that contains `address`, or else the address as text.
  std::string place_of(uint32_t address) const;
};

Image read_image(const fs::path& elf_file);

}  // namespace motesmith
