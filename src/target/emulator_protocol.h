#pragma once

#include <string>
#include <string_view>

#include "target/device.h"
#include "target/image.h"

namespace motesmith {

// The job that motesmith-emulator reads from its standard input. It answers with a Measurement that lacks the
// image's sizes.
struct EmulatorJob {
  std::string core;
  Image image;
  FlashTiming flash_timing;
  uint32_t stack_room_bytes = 0;  // The stack may use this much, which is the RAM that nothing else takes.
  Workload workload;              // The emulator ignores its size limits.
};

// The messages are MessagePack. Both programs come from one build, so the format has no version.
std::string encode(const EmulatorJob& job);
std::string encode(const Measurement& measurement);
EmulatorJob decode_job(std::string_view message);
Measurement decode_measurement(std::string_view message);

}  // namespace motesmith
