#include "data/alarms/quiet.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/random.h"
#include "base/text.h"
#include "data/alarms/activity.h"

namespace motesmith {
namespace {

constexpr int kQuietRounds = 4;
constexpr double kLongestClipS = 5;
// In the order of preference, and without underscores.
constexpr std::array kQuietLabels{"silence", "quiet", "background", "backgroundnoise", "none",
                                  "nothing", "other", "negative",   "unknown",         "noise"};

// Returns each channel's range over the training data.
std::vector<std::pair<float, float>> channel_ranges(const Dataset& data) {
  const size_t width = data.channels.size();
  if (data.medium == Medium::audio) return {width, {-1.0F, as_16_bits(1)}};
  std::vector<std::pair<float, float>> ranges(width, {INFINITY, -INFINITY});
  for (const Segment& segment : data.segments) {
    const float* values = data.row(segment, 0);
    for (size_t at = 0; !segment.test && at < segment.rows * width; ++at) {
      auto& [low, high] = ranges[at % width];
      low = std::min(low, values[at]);
      high = std::max(high, values[at]);
    }
  }
  return ranges;
}

std::vector<Segment> training_segments(const Dataset& data) {
  std::vector<Segment> segments = data.segments;
  std::erase_if(segments, [](const Segment& segment) { return segment.test; });
  return segments;
}

std::string bare_label(const std::string& label) {
  std::string name = lower_case(label);
  std::erase(name, '_');
  return name;
}

int label_of_nothing(const Dataset& data, const DataOptions& options) {
  auto found = std::ranges::find(data.labels, options.background);
  for (const char* name : kQuietLabels) {
    if (found == data.labels.end()) found = std::ranges::find(data.labels, name, bare_label);
  }
  const bool is_held_out = found != data.labels.end() && options.holds_out_unknown && *found == kUnknownLabel;
  return found == data.labels.end() || is_held_out ? -1 : static_cast<int>(found - data.labels.begin());
}

int add_label(Dataset& data, const std::string& name) {
  const auto place = data.labels.insert(std::ranges::lower_bound(data.labels, name), name);
  const auto label = static_cast<int>(place - data.labels.begin());
  for (Segment& segment : data.segments) segment.label += segment.label >= label ? 1 : 0;
  return label;
}

// Returns the rows from a clip's first burst to its last, if they leave a quarter of it quiet.
std::optional<Burst> sound_within(const Dataset& data, const BurstFinder& finder, const Segment& clip) {
  if (clip.rows > kLongestClipS * data.rate_hz || clip.rows != data.rows(data.recordings[clip.recording]))
    return std::nullopt;
  const std::vector<Burst> bursts = finder.in(clip);
  const Burst whole{.first = bursts.front().first, .end = bursts.back().end};
  return 4 * (whole.end - whole.first) <= 3 * clip.rows ? std::optional(whole) : std::nullopt;
}

}  // namespace

bool means_nothing(const std::string& label) {
  return std::ranges::count(kQuietLabels, bare_label(label)) > 0;
}

std::vector<QuietInput> quiet_inputs(const Dataset& data, int rows, uint64_t seed) {
  Random random(seed);
  const size_t width = data.channels.size();
  const bool is_sound = data.medium == Medium::audio;
  const std::vector<std::pair<float, float>> ranges = channel_ranges(data);
  const std::vector<Segment> segments = training_segments(data);
  const Segment& some = segments[random.below(segments.size())];
  const float* reading = data.row(some, random.below(some.rows));
  const auto made = [&](const char* name, const auto& value_of) {
    QuietInput input{name, std::vector<float>(rows * width)};
    for (size_t at = 0; at < input.samples.size(); ++at) {
      const auto value = static_cast<float>(value_of(at % width));
      input.samples[at] = is_sound ? as_16_bits(value) : value;
    }
    return input;
  };
  const double faint = std::pow(10.0, random.uniform(-4.7, -3.3));
  const bool is_high = random.below(2) == 0;
  return {made("silence", [](size_t) { return 0; }),
          made("faint noise",
               [&](size_t channel) {
                 const double spread = faint * (ranges[channel].second - ranges[channel].first);
                 return (is_sound ? 0 : reading[channel]) + spread * random.uniform(-1, 1);
               }),
          made("a stuck sensor", [&](size_t channel) { return reading[channel]; }),
          made("a sensor stuck at its limit",
               [&](size_t channel) { return is_high ? ranges[channel].second : ranges[channel].first; })};
}

void add_quiet_examples(Dataset& data, int window_rows) {
  const std::vector<Segment> owners = training_segments(data);
  if (owners.empty()) return;
  std::vector<QuietInput> inputs;
  for (int round = 1; round <= kQuietRounds; ++round)
    std::ranges::move(quiet_inputs(data, window_rows, round), std::back_inserter(inputs));
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Segment& owner = owners[i * owners.size() / inputs.size()];
    data.segments.push_back({.recording = static_cast<int>(data.recordings.size()),
                             .rows = window_rows,
                             .label = data.quiet_label,
                             .unit = owner.unit,
                             .group = owner.group,
                             .take = owner.take});
    data.recordings.push_back(
        {.name = inputs[i].name, .samples = std::move(inputs[i].samples), .is_auxiliary = true});
  }
}

void label_quiet(Dataset& data, const DataOptions& options, int window_rows) {
  if (data.medium != Medium::audio || data.target_type != TargetType::classes || data.example_rows > 0)
    return;
  const BurstFinder finder(data);
  int nothing = label_of_nothing(data, options);
  std::vector<std::optional<Burst>> sounds;
  std::vector<int> lead(data.labels.size());  // of each label's clips with quiet over those without
  for (const Segment& clip : data.segments) {
    sounds.push_back(clip.label == nothing ? std::nullopt : sound_within(data, finder, clip));
    if (!clip.test) lead[clip.label] += sounds.back() ? 1 : -1;
  }
  for (size_t i = 0; i < sounds.size(); ++i) {
    if (lead[data.segments[i].label] <= 0) sounds[i].reset();
  }
  if (!options.background.empty() && std::ranges::count(data.labels, options.background) == 0)
    nothing = add_label(data, options.background);
  else if (std::ranges::max(lead) <= 0)
    return;

  auto sound = sounds.begin();
  for (const Segment& clip : std::exchange(data.segments, {})) {
    const Burst held = sound++->value_or(Burst{.end = clip.rows});
    // Every window then holds at least three quarters of the sound, or is filled by it.
    const int length = held.end - held.first, reach = std::max(window_rows - length * 3 / 4, 0);
    const int rows =
        std::min(std::max(length + 2 * reach - length / 2, std::max(length, window_rows)), clip.rows);
    const int first = std::clamp(held.first - (rows - length) / 2, 0, clip.rows - rows);
    data.segments.push_back(data.part_of(clip, first, rows));
    for (Segment quiet :
         {data.part_of(clip, 0, held.first), data.part_of(clip, held.end, clip.rows - held.end)}) {
      quiet.label = nothing;
      if (nothing >= 0 && quiet.rows >= window_rows) data.segments.push_back(quiet);
    }
  }
  data.quiet_label = nothing;
  if (nothing >= 0) return add_quiet_examples(data, window_rows);
  data.warnings.emplace_back(
      "the clips are short sounds, and no label means silence, so a stream's silence will be given one of "
      "theirs; set data.background = \"silence\" to add that label, or objective.detect to listen for one");
}

}  // namespace motesmith
