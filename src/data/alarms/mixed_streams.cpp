#include "data/alarms/mixed_streams.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/parallel.h"
#include "base/statistics.h"
#include "data/alarms/activity.h"
#include "data/alarms/detection.h"
#include "data/alarms/mixer.h"
#include "data/text/names.h"
#include "data/windows.h"

namespace motesmith {
namespace {

constexpr double kShortClipS = 5, kLongestOtherS = 15, kShortestClipS = 0.05;
constexpr int kValidatedOneIn = 5;
// A word changes its spectrum at least this much, and its takes differ in length by less than this factor.
constexpr double kLeastWordVariation = 0.35, kMostWordSpread = 2.5;
// A scene lasts this many windows, and this share of the scenes has an event.
constexpr int kSceneWindows = 3;
constexpr double kEventSceneShare = 0.35;
// Sources are mixed for up to this many times their own length. More would only repeat them.
constexpr double kValidationRepeats = 10, kTestRepeats = 4;
// The streams have at most these hours, and fewer if a second has more samples than this.
constexpr double kMostValidationHours = 2, kMostTestHours = 1, kUsualSamplesPerS = 16'000;
constexpr int kFewestScenes = 60, kFewestLotScenes = 6, kMostTrainingScenes = 800, kMostWindowedScenes = 300;
constexpr int kScenesForEachEvent = 20;
constexpr int kMostParts = 10, kMostLots = 60;
constexpr int kTrainingUnit = 0, kValidationUnit = 1;

void add_clip(const Dataset& data, const Segment& rows, std::vector<SoundClip>& clips) {
  const SoundClip clip{rows, rows.rows / data.rate_hz, standard_deviation(data, rows)};
  if (clip.seconds >= kShortestClipS && rows.rows > 2 && clip.level > 1e-6F) clips.push_back(clip);
}

void add_long_clip(const Dataset& data, const Segment& rows, std::vector<SoundClip>& clips) {
  const int parts = static_cast<int>(rows.rows / data.rate_hz / kLongestOtherS) + 1;
  for (int part = 0; part < parts; ++part)
    add_clip(data, data.part_of(rows, part * (rows.rows / parts), rows.rows / parts), clips);
}

// Returns the rows of a stream that lie outside the segments of the event's label.
std::vector<Segment> background_of(const Dataset& data, const Segment& stream, std::vector<Segment> marked) {
  std::ranges::sort(marked, {}, &Segment::first_row);
  std::vector<Segment> parts;
  int row = 0;
  for (const Segment& segment : marked) {
    const int first = segment.first_row - stream.first_row;
    if (first < 0 || first >= stream.rows) continue;
    if (first > row) parts.push_back(data.part_of(stream, row, first - row));
    row = std::max(row, first + segment.rows);
  }
  if (row < stream.rows) parts.push_back(data.part_of(stream, row, stream.rows - row));
  return parts;
}

// All the clips, before they are split.
struct CutClips {
  ClipPool pool;
  std::vector<double> variations;  // of the training events
};

CutClips cut_clips(const Dataset& data, int event_label) {
  const BurstFinder finder(data);
  CutClips cut;
  std::map<int, std::vector<Segment>> marked;
  for (const Segment& segment : data.segments) {
    if (segment.label != event_label) continue;
    marked[segment.recording].push_back(segment);
    std::vector<Burst> bursts = finder.in(segment);
    if (segment.rows <= kShortClipS * data.rate_hz) bursts = {std::ranges::max(bursts, {}, &Burst::energy)};
    for (const Burst& burst : bursts) {
      add_clip(data, data.part_of(segment, burst.first, burst.end - burst.first), cut.pool.events);
      if (!segment.test) cut.variations.push_back(burst.variation);
    }
  }
  for (const Segment& stream : data.streams) {
    for (Segment part : background_of(data, stream, marked[stream.recording])) {
      if (part.rows <= kShortClipS * data.rate_hz) {
        const std::vector<Burst> bursts = finder.in(part);
        part = data.part_of(part, bursts.front().first, bursts.back().end - bursts.front().first);
      }
      add_long_clip(data, part, cut.pool.others);
    }
  }
  for (const Segment& noise : data.noise) add_long_clip(data, noise, cut.pool.noises);
  return cut;
}

// White, pink and brown noise, which stand for a microphone's own hiss and for fans and traffic.
std::vector<SoundClip> synthetic_noises(Dataset& data) {
  constexpr double kSeconds = 5;
  const size_t width = data.channels.size();
  const auto rows = static_cast<int>(kSeconds * data.rate_hz);
  Random random(0);
  std::vector<SoundClip> clips;
  for (const double keep : {0.0, 0.8, 0.97}) {
    std::vector<float> samples(rows * width);
    for (size_t at = width; at < samples.size(); ++at)
      samples[at] = as_16_bits(static_cast<float>(keep * samples[at - width] + 0.02 * random.normal()));
    data.recordings.push_back({.name = "synthetic noise", .samples = samples, .is_auxiliary = true});
    add_clip(data, {.recording = static_cast<int>(data.recordings.size()) - 1, .rows = rows}, clips);
  }
  return clips;
}

// Deals the units of the clips into at most `count` heaps, in a seeded order.
std::map<int, int> deal_units(const std::vector<SoundClip>& clips, int count, uint64_t seed,
                              std::map<int, int> dealt = {}) {
  std::set<int> distinct;
  for (const SoundClip& clip : clips) {
    if (!dealt.contains(clip.rows.unit)) distinct.insert(clip.rows.unit);
  }
  std::vector<int> units(distinct.begin(), distinct.end());
  Random(seed).shuffle(units);
  for (int i = 0; i < std::ssize(units); ++i) dealt[units[i]] = i % count;
  return dealt;
}

// A unit that has both events and other sounds goes to one heap with all of them.
std::vector<ClipPool> deal(const ClipPool& pool, int count, uint64_t seed) {
  const std::map<int, int> heaps = deal_units(pool.others, count, seed, deal_units(pool.events, count, seed));
  const std::map<int, int> noise_heaps = deal_units(pool.noises, count, seed);
  std::vector<ClipPool> pools(count);
  for (const SoundClip& clip : pool.events) pools[heaps.at(clip.rows.unit)].events.push_back(clip);
  for (const SoundClip& clip : pool.others) pools[heaps.at(clip.rows.unit)].others.push_back(clip);
  for (const SoundClip& clip : pool.noises) pools[noise_heaps.at(clip.rows.unit)].noises.push_back(clip);
  return pools;
}

ClipPool side_of(ClipPool pool, bool is_test) {
  for (std::vector<SoundClip>* clips : {&pool.events, &pool.others, &pool.noises})
    std::erase_if(*clips, [&](const SoundClip& clip) { return clip.rows.test != is_test; });
  return pool;
}

int unit_count(const std::vector<SoundClip>& clips) {
  return static_cast<int>(deal_units(clips, 1, 0).size());
}

EventShape shape_of(const ClipPool& training, const std::vector<double>& variations, double window_s) {
  std::vector<double> lengths(training.events.size());
  std::ranges::transform(training.events, lengths.begin(), &SoundClip::seconds);
  const double longest_s = window_s - latest_answer_s(window_s);
  return {longest_s, median(variations, Middle::lower) > kLeastWordVariation &&
                         lower_quantile(lengths, 0.9) < kMostWordSpread * lower_quantile(lengths, 0.1) &&
                         median(lengths, Middle::lower) <= longest_s};
}

struct StreamOrder {
  std::string name;
  ClipPool pool;
  SceneUse use;
  int scenes, windowed_scenes, unit;
  bool is_test = false;
};

// Its events and segments do not yet know their stream and recording.
struct MixedStream {
  Recording recording;
  std::vector<Event> events;
  std::vector<Segment> windows;
  std::vector<SoundOrigin> origins;
};

MixedStream mix_stream(const Dataset& data, const StreamOrder& order, EventShape shape, int window_rows,
                       uint64_t seed) {
  const ScenePlanner planner(order.pool, shape, order.use);
  Random random(seed);
  const int scene_rows = kSceneWindows * window_rows;
  const size_t scene_floats = scene_rows * data.channels.size();
  const double scene_s = scene_rows / data.rate_hz, window_s = window_rows / data.rate_hz;
  MixedStream mixed{
      {.name = order.name, .samples = std::vector<float>(order.scenes * scene_floats), .is_auxiliary = true}};
  for (int index = 0; index < order.scenes; ++index) {
    const bool has_event = std::floor((index + 1) * kEventSceneShare) > std::floor(index * kEventSceneShare);
    const double start_s = index * scene_s, end_s = scene_s - window_s * random.uniform(0.5, 1);
    Scene scene = planner.plan(scene_s, has_event ? std::optional(end_s) : std::nullopt, random);
    mix_samples(data, scene, std::span(mixed.recording.samples).subspan(index * scene_floats, scene_floats));
    const auto add_window = [&](int first_row) {
      if (index >= order.windowed_scenes) return;
      const int row = index * scene_rows + std::min(first_row, scene_rows - window_rows);
      mixed.windows.push_back({.first_row = row,
                               .rows = window_rows,
                               .label = has_event ? 1 : 0,
                               .unit = order.unit,
                               .test = order.is_test,
                               .start_s = row / data.rate_hz});
    };
    for (int i = 0; i < kSceneWindows; ++i) {
      const double answer_s = end_s + latest_answer_s(window_s) * random.uniform();
      if (!has_event) add_window(i * window_rows);
      if (has_event && i > 0) add_window(static_cast<int>(answer_s * data.rate_hz) - window_rows);
    }
    if (has_event)
      mixed.events.push_back({.start_s = start_s + *scene.event_start_s, .end_s = start_s + end_s});
    std::vector<Piece>& heard = scene.voice.empty() ? scene.noise : scene.voice;
    std::ranges::sort(heard, {}, &Piece::at_s);
    for (const Piece& piece : heard) {
      const double at_s = std::clamp(piece.at_s, 0.0, scene_s);
      mixed.origins.push_back({start_s + at_s, piece.clip->rows.recording,
                               piece.clip->rows.start_s + piece.source_s(at_s),
                               piece.is_reversed ? -piece.speed : piece.speed});
    }
  }
  return mixed;
}

void require_events(const ClipPool& pool, const DataOptions& options, const char* side) {
  if (!pool.events.empty()) return;
  throw InputError(options.place("objective.detect"),
                   fmt::format("no recording of {} with any sound in it is left for {}",
                               in_quotes(options.detected), side),
                   "Add recordings of it, from several people if they are grouped.");
}

// The test's clips are dealt into lots that share only the noise, so that its intervals can treat each lot's
// stream as independent.
std::vector<StreamOrder> stream_orders(const Mixing& mixing, const ClipPool& test, const ClipPool& synthetic,
                                       double scene_hours, double samples_per_s, uint64_t seed) {
  const double room = std::min(kUsualSamplesPerS / samples_per_s, 1.0);
  const auto scenes_in = [&](double hours) {
    return std::max(static_cast<int>(hours / scene_hours), kFewestScenes);
  };
  const int trained = std::clamp(kScenesForEachEvent * static_cast<int>(mixing.training.events.size()),
                                 kFewestScenes, kMostTrainingScenes);
  std::vector<StreamOrder> orders{
      {"mixed training stream", mixing.training, SceneUse::training, trained, trained, kTrainingUnit}};
  const int validated = scenes_in(
      std::min(kValidationRepeats * mixing.validation.background_hours(), room * kMostValidationHours));
  const int parts = std::clamp(validated / kFewestScenes, 1, kMostParts);
  for (int part = 0; part < parts; ++part) {
    orders.push_back({fmt::format("mixed validation stream {}", part + 1), mixing.validation,
                      SceneUse::scoring, validated / parts, kMostWindowedScenes / parts, kValidationUnit});
  }
  const int lots = std::min({unit_count(test.events), std::max(unit_count(test.others), 1), kMostLots});
  const int tested = scenes_in(std::min(kTestRepeats * test.background_hours(), room * kMostTestHours));
  int lot = 0;
  for (ClipPool& pool : deal(test, lots, seed)) {
    ++lot;
    pool.noises = test.noises;
    orders.push_back({fmt::format("mixed test stream {}", lot), pool += synthetic, SceneUse::scoring,
                      std::max(tested / lots, kFewestLotScenes), kMostWindowedScenes / lots,
                      kValidationUnit + lot, true});
  }
  return orders;
}

}  // namespace

void mix_streams(Dataset& data, const DataOptions& options, int event_label, int window_rows) {
  const uint64_t seed = options.split.seed;
  const CutClips cut = cut_clips(data, event_label);
  if (cut.pool.others.empty() && cut.pool.noises.empty())
    throw InputError(options.place("objective.detect"), "the data has no other sound than the one to detect",
                     "Add a folder of speech or other sounds beside it, or set data.noise.");
  const ClipPool test = side_of(cut.pool, true), synthetic{.noises = synthetic_noises(data)};
  const std::vector<ClipPool> heaps = deal(side_of(cut.pool, false), kValidatedOneIn, seed);
  const auto mixing = std::make_shared<Mixing>();
  // Validation takes the second heap, so that training gets any kind of clip that has only one unit.
  for (int heap = 0; heap < kValidatedOneIn; ++heap)
    (heap == 1 ? mixing->validation : mixing->training) += heaps[heap];
  require_events(mixing->training, options, "training");
  require_events(mixing->validation, options, "validation");
  require_events(test, options, "the test");
  mixing->shape = shape_of(mixing->training, cut.variations, window_rows / data.rate_hz);
  mixing->validation_unit = kValidationUnit;
  mixing->test_source_hours = test.background_hours();
  mixing->training += synthetic;
  mixing->validation += synthetic;

  const std::vector<StreamOrder> orders =
      stream_orders(*mixing, test, synthetic, kSceneWindows * window_rows / data.rate_hz / 3600,
                    data.rate_hz * static_cast<double>(data.channels.size()), seed);
  std::vector<MixedStream> streams(orders.size());
  in_parallel(static_cast<int>(orders.size()), options.cores, [&](int i) {
    streams[i] = mix_stream(data, orders[i], mixing->shape, window_rows, derive_seed(seed, i));
  });
  data.segments.clear();
  data.streams.clear();
  data.groups.clear();
  for (size_t i = 0; i < streams.size(); ++i) {
    MixedStream& mixed = streams[i];
    const auto recording = static_cast<int>(data.recordings.size());
    for (Segment& window : mixed.windows) window.take = window.recording = recording;
    for (Event& event : mixed.events) event.stream = static_cast<int>(i);
    std::ranges::copy(mixed.windows, std::back_inserter(data.segments));
    std::ranges::copy(mixed.events, std::back_inserter(data.events));
    data.streams.push_back({.recording = recording,
                            .rows = data.rows(mixed.recording),
                            .unit = orders[i].unit,
                            .test = orders[i].is_test});
    mixing->origins[recording] = std::move(mixed.origins);
    data.recordings.push_back(std::move(mixed.recording));
  }
  data.mixing = mixing;
}

}  // namespace motesmith
