#include "data/alarms/scenes.h"

#include <algorithm>
#include <cmath>

namespace motesmith {
namespace {

// A voice's level in dB below full scale, from a whisper across a room to a shout at the microphone.
constexpr double kFaintestDb = -62, kLoudestDb = -16, kQuietRoomDb = -95;
constexpr double kMostSpeedChange = 0.15;
// At most this share of an event counts as a mere part of it.
constexpr double kLargestTrainedPart = 0.55, kLargestScoredPart = 0.4;

bool happens(double chance, Random& random) { return random.uniform() < chance; }

double from_db(double db) { return std::pow(10.0, db / 20); }

Piece cut_from(const SoundClip& clip, double seconds, Random& random) {
  const double length = std::min(seconds, clip.seconds);
  return {.clip = &clip,
          .from_s = random.uniform(0, clip.seconds - length),
          .seconds = length,
          .gain = 1 / clip.level};
}

Piece share_of(Piece piece, double from, double to) {
  piece.from_s += from * piece.seconds;
  piece.seconds *= to - from;
  return piece;
}

// Puts the pieces one after another so that they end at `end_s`, and returns when they begin.
double place_before(std::vector<Piece> pieces, double end_s, double speed, double level,
                    std::vector<Piece>& layer) {
  std::ranges::reverse(pieces);
  for (Piece& piece : pieces) {
    piece.speed = speed;
    piece.at_s = end_s -= piece.seconds / speed;
    piece.gain *= static_cast<float>(level);
    layer.push_back(piece);
  }
  return end_s;
}

}  // namespace

ClipPool& ClipPool::operator+=(const ClipPool& more) {
  events.insert(events.end(), more.events.begin(), more.events.end());
  others.insert(others.end(), more.others.begin(), more.others.end());
  noises.insert(noises.end(), more.noises.begin(), more.noises.end());
  return *this;
}

double ClipPool::background_hours() const {
  double seconds = 0;
  for (const SoundClip& clip : others) seconds += clip.seconds;
  for (const SoundClip& clip : noises) seconds += clip.seconds;
  return seconds / 3600;
}

ScenePlanner::ScenePlanner(ClipPool pool, EventShape shape, SceneUse use)
    : pool_(std::move(pool)), shape_(shape), is_training_(use == SceneUse::training) {
  if (pool_.others.empty()) pool_.others = pool_.noises;
  // Weighing by length alone would hardly ever choose a clip of one word.
  double total = 0;
  for (const SoundClip& clip : pool_.others) other_weights_.push_back(total += std::sqrt(clip.seconds));
}

Piece ScenePlanner::event_piece(Random& random) const {
  return cut_from(pool_.events[random.below(pool_.events.size())], shape_.longest_s, random);
}

Piece ScenePlanner::other_piece(double seconds, Random& random) const {
  const auto chosen = std::ranges::lower_bound(other_weights_, random.uniform() * other_weights_.back());
  return cut_from(pool_.others[chosen - other_weights_.begin()], seconds, random);
}

// A word that one speaker begins and another ends is a new take of it, and shows that a cut means nothing.
ScenePlanner::Utterance ScenePlanner::event(Random& random) const {
  const Piece whole = event_piece(random);
  if (!is_training_ || !shape_.has_parts || !happens(0.15, random)) return {whole};
  const double cut = random.uniform(0.25, 0.75);
  return {share_of(whole, 0, cut), share_of(event_piece(random), cut, 1)};
}

// Syllables of several recordings make sequences of sounds that none of them has.
ScenePlanner::Utterance ScenePlanner::spliced(Random& random) const {
  Utterance pieces(random.between(2, 6));
  for (Piece& piece : pieces) piece = other_piece(random.uniform(0.12, 0.4), random);
  if (is_training_ && shape_.has_parts && happens(0.4, random)) {
    const double from = random.uniform(0, 0.65);
    pieces[random.below(pieces.size())] = share_of(event_piece(random), from, from + 0.35);
  }
  return pieces;
}

// These have the voices and the microphones of the events, so a model cannot go by those.
ScenePlanner::Utterance ScenePlanner::near_miss(Random& random) const {
  Piece event = event_piece(random);
  if (is_training_ && happens(0.3, random)) {
    const double cut = random.uniform(0.35, 0.65);
    if (happens(0.5, random)) return {share_of(event, cut, 1), share_of(event, 0, cut)};
    event.is_reversed = true;
    return {event};
  }
  const double share = random.uniform(0.25, is_training_ ? kLargestTrainedPart : kLargestScoredPart);
  const bool is_start = happens(0.5, random);
  Utterance pieces{is_start ? share_of(event, 0, share) : share_of(event, 1 - share, 1)};
  if (happens(0.7, random))
    pieces.insert(is_start ? pieces.end() : pieces.begin(), other_piece(random.uniform(0.2, 0.6), random));
  return pieces;
}

ScenePlanner::Utterance ScenePlanner::non_event(Random& random) const {
  if (shape_.has_parts && happens(is_training_ ? 0.12 : 0.04, random)) return near_miss(random);
  if (happens(0.25, random)) return spliced(random);
  // Events are mostly said alone, so other sounds must come alone and as briefly too.
  const double seconds =
      shape_.longest_s * (happens(0.5, random) ? random.uniform(0.4, 1.1) : random.uniform(1, 3));
  Piece piece = other_piece(seconds, random);
  piece.is_reversed = happens(0.2, random);
  return {piece};
}

void ScenePlanner::add_noise(Scene& scene, double seconds, double level, Random& random) const {
  const bool is_babble = !scene.voice.empty() && happens(0.15, random);
  const SoundClip& noise = pool_.noises[random.below(pool_.noises.size())];
  const double speed = 1 + random.uniform(-2, 2) * kMostSpeedChange;
  // Another voice that is as loud would make the label a guess.
  if (is_babble) level *= from_db(-8);
  for (double end_s = seconds; end_s > 0;) {
    const double wanted_s = end_s * speed + 0.05;
    end_s = place_before({is_babble ? other_piece(wanted_s, random) : cut_from(noise, wanted_s, random)},
                         end_s, speed, level, scene.noise);
  }
}

bool ScenePlanner::has_part_of_event(const Scene& scene) const {
  return std::ranges::any_of(scene.voice, [&](const Piece& piece) {
    return std::less_equal()(&pool_.events.front(), piece.clip) &&
           std::less_equal()(piece.clip, &pool_.events.back());
  });
}

Scene ScenePlanner::plan(double seconds, std::optional<double> event_end_s, Random& random) const {
  Scene scene;
  if (!event_end_s && happens(0.1, random)) {
    add_noise(scene, seconds, from_db(random.uniform(kQuietRoomDb, kLoudestDb)), random);
    return scene;
  }
  const double level = from_db(random.uniform(kFaintestDb, kLoudestDb));
  const auto say = [&](const Utterance& pieces, double end_s, double own_level) {
    const double change = kMostSpeedChange * (is_training_ ? 1 : 0.7);
    return place_before(pieces, end_s, 1 + random.uniform(-change, change), own_level, scene.voice);
  };
  double time_s = event_end_s ? say(event(random), *event_end_s, level)
                              : say(non_event(random), seconds + random.uniform(-0.5, 0.3), level);
  if (event_end_s) scene.event_start_s = time_s;
  // A command often follows a wake word at once.
  if (event_end_s && happens(0.25, random)) {
    const Piece next = other_piece(seconds - *event_end_s, random);
    place_before({next}, *event_end_s + random.uniform(0.05, 0.3) + next.seconds, 1, level, scene.voice);
  }
  while (true) {
    time_s -= happens(0.5, random) ? random.uniform(0.02, 0.25) : random.uniform(0.25, 1.2);
    if (time_s <= 0) break;
    time_s = say(non_event(random), time_s, level * from_db(random.uniform(-6, 3)));
  }
  if (happens(0.4, random)) {
    scene.reverberation_s = random.uniform(0.15, 0.7);
    scene.echo = std::pow(from_db(random.uniform(-15, -1)), 2);
  }
  const double snr_db =
      happens(0.2, random) ? random.uniform(25, 60) : random.uniform(is_training_ ? 4 : 8, 25);
  add_noise(scene, seconds, level * from_db(-snr_db), random);
  return scene;
}

}  // namespace motesmith
