#include "target/emulator_protocol.h"

#include "target/device_json.h"

namespace motesmith {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FlashCache, lines, line_bytes, ways)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FlashTiming, wait_states, read_bytes, prefetch, code_cache, data_cache,
                                   shared_cache)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, input, run, reset, push, self_test, fix, push_block,
                                   workspace_bytes, state_bytes, window_bytes, sample_bytes, output_bytes,
                                   result_bytes, fix_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Image::Function, name, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Image, flash_origin, flash, statics_origin, static_bytes, start, halt,
                                   manifest, functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EmulatorJob, core, image, flash_timing, stack_room_bytes, workload)

namespace {

std::string pack(const nlohmann::json& value) {
  std::string message;
  nlohmann::json::to_msgpack(value, message);
  return message;
}

}  // namespace

std::string encode(const EmulatorJob& job) { return pack(job); }

std::string encode(const Measurement& measurement) { return pack(measurement); }

EmulatorJob decode_job(std::string_view message) {
  return nlohmann::json::from_msgpack(message).get<EmulatorJob>();
}

Measurement decode_measurement(std::string_view message) {
  return nlohmann::json::from_msgpack(message).get<Measurement>();
}

}  // namespace motesmith
