#include "data/dataset.h"

#include <fmt/format.h>

#include <array>

#include "base/hash.h"
#include "base/text.h"

namespace motesmith {

const char* medium_name(Medium medium) {
  return std::array{"signal", "audio", "image", "table"}[static_cast<int>(medium)];
}

Segment Dataset::part_of(Segment segment, int offset, int count) const {
  segment.first_row += offset;
  segment.rows = count;
  if (rate_hz > 0) segment.start_s += offset / rate_hz;
  return segment;
}

std::string Dataset::place_of(const Segment& segment) const {
  const Recording& recording = recordings[segment.recording];
  if (example_rows == 0 || rows(recording) == example_rows) return recording.name;
  return fmt::format("{}[{}]", recording.name, segment.first_row / example_rows);
}

uint64_t hash_of(const Dataset& data) {
  uint64_t hash = hash_text(fmt::format("{}\n\n{}\n\n{} {}", join(data.channels, "\n"),
                                        join(data.labels, "\n"), data.rate_hz, data.default_window));
  hash = hash_text(fmt::format("{} {} {}\n{}", medium_name(data.medium), data.image_width,
                               static_cast<int>(data.target_type), join(data.targets, "\n")),
                   hash);
  hash = hash_text(fmt::format("{} {}", fmt::join(data.offsets, " "), fmt::join(data.target_offsets, " ")),
                   hash);
  for (const Segment& segment : data.segments) {
    hash = hash_text(fmt::format("{} {} {}", segment.label, segment.unit, segment.test), hash);
    hash = hash_bytes(std::as_bytes(std::span(data.row(segment, 0), data.row(segment, segment.rows))), hash);
    if (data.targets.empty()) continue;
    const std::span targets(data.recordings[segment.recording].targets);
    const size_t width = data.targets.size();
    hash = hash_bytes(std::as_bytes(targets.subspan(segment.first_row * width, segment.rows * width)), hash);
  }
  for (const Segment& unknown : data.out_of_distribution)
    hash = hash_bytes(std::as_bytes(std::span(data.row(unknown, 0), data.row(unknown, unknown.rows))), hash);
  for (const Recording& recording : data.recordings) {
    const Journey& journey = recording.journey;
    if (!journey.truth.empty()) hash = hash_bytes(std::as_bytes(std::span(journey.truth)), hash);
    for (const Fix& fix : journey.fixes) {
      for (const auto& [name, value] : fix.values)
        hash = hash_text(fmt::format("{} {} {}", fix.row, name, value), hash);
    }
  }
  for (const Segment& noise : data.noise)
    hash = hash_bytes(std::as_bytes(std::span(data.row(noise, 0), data.row(noise, noise.rows))), hash);
  // Training mixes fresh scenes from any part of any clip.
  for (const Recording& recording : data.recordings) {
    if (data.mixing && !recording.is_auxiliary)
      hash = hash_bytes(std::as_bytes(std::span(recording.samples)), hash);
  }
  if (data.events.empty()) return hash;
  for (const Event& event : data.events)
    hash = hash_text(fmt::format("{} {} {} {}", event.name, event.stream, event.start_s, event.end_s), hash);
  for (const Segment& stream : data.streams)
    hash = hash_bytes(std::as_bytes(std::span(data.row(stream, 0), data.row(stream, stream.rows))), hash);
  return hash;
}

float Fix::stated_accuracy() const {
  for (const char* name :
       {"accuracy", "horizontal_accuracy", "horizontalaccuracy", "h_acc", "hacc", "eph", "hdop"}) {
    if (const auto found = values.find(name); found != values.end()) return std::max(found->second, 0.0F);
  }
  return 0;
}

std::vector<int> ImuCalibration::axes() const {
  std::vector<int> all(accelerometer.begin(), accelerometer.end());
  all.insert(all.end(), gyroscope.begin(), gyroscope.end());
  if (magnetometer) all.insert(all.end(), magnetometer->begin(), magnetometer->end());
  return all;
}

}  // namespace motesmith
