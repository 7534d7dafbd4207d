#include "target/emulator_protocol.h"

#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<motesmith::Bytes> {
  static void to_json(json& value, const motesmith::Bytes& bytes) {
    value = json::binary(motesmith::from_bytes<uint8_t>(bytes));
  }
  static void from_json(const json& value, motesmith::Bytes& bytes) {
    bytes = motesmith::to_bytes(value.get_binary());
  }
};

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedFix, after, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EmulatorJob, core, image, flash_timing, stack_room_bytes)

namespace {

// The emulator needs only some fields. The cluster sends them all, and a type may have only one JSON form.
struct EmulatedWorkload : Workload {};
struct EmulatedMeasurement : Measurement {};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EmulatedWorkload, windows, stream, fixes, self_test, cycle_limit, block)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EmulatedMeasurement, outcome, detail, stack_bytes, cycles, stride_cycles,
                                   run_cycles, call_cycles, window_outputs, stream_outputs, self_test_passed)

std::string pack(const nlohmann::json& value) {
  std::string message;
  nlohmann::json::to_msgpack(value, message);
  return message;
}

}  // namespace

std::string encode(const EmulatorJob& job) {
  nlohmann::json value = job;
  value["workload"] = EmulatedWorkload{job.workload};
  return pack(value);
}

std::string encode(const Measurement& measurement) { return pack(EmulatedMeasurement{measurement}); }

EmulatorJob decode_job(std::string_view message) {
  const nlohmann::json value = nlohmann::json::from_msgpack(message);
  auto job = value.get<EmulatorJob>();
  job.workload = value.at("workload").get<EmulatedWorkload>();
  return job;
}

Measurement decode_measurement(std::string_view message) {
  return nlohmann::json::from_msgpack(message).get<EmulatedMeasurement>();
}

}  // namespace motesmith
