#pragma once

#include <optional>
#include <vector>

#include "base/random.h"
#include "data/dataset.h"

// A scene says which pieces of which recordings sound when. It is planned once here, and can then be mixed
// either as samples or as a spectrogram's bands.
namespace motesmith {

// Recorded sound that scenes are cut from.
struct SoundClip {
  Segment rows;
  double seconds = 0;
  float level = 0;  // This is its standard deviation, and is above 0.
};

// The clips of one side of a split.
struct ClipPool {
  std::vector<SoundClip> events, others, noises;

  ClipPool& operator+=(const ClipPool& more);
  // Returns the length of all that is not an event.
  double background_hours() const;
};

struct Piece {
  const SoundClip* clip = nullptr;
  double from_s = 0, seconds = 0;  // These count within the clip.
  double at_s = 0;                 // It may begin before the scene, and end after it.
  double speed = 1;
  bool is_reversed = false;
  float gain = 1;

  double end_s() const { return at_s + seconds / speed; }
  // Returns the place in the clip that sounds at this time of the scene.
  double source_s(double time_s) const {
    return from_s + (is_reversed ? seconds - (time_s - at_s) * speed : (time_s - at_s) * speed);
  }
};

struct Scene {
  std::vector<Piece> voice, noise;
  double reverberation_s = 0;  // The voice's echo falls by 60 dB in this time.
  double echo = 0;             // This is the echo's power over that of the direct sound.
  std::optional<double> event_start_s;
};

// Training scenes are harder than those that are scored: they have more noise, and more near misses.
enum class SceneUse { training, scoring };

// What all the scenes of a detector have in common.
struct EventShape {
  double longest_s = 0;  // A longer event is cut to this, so that it fits in a window.
  bool has_parts =
      false;  // A part of the event is not the event, which holds for a word but not for a siren.
};

class ScenePlanner {
 public:
  // The pool needs an event and a noise. Scenes point into the planner's own copy of it.
  ScenePlanner(ClipPool pool, EventShape shape, SceneUse use);
  ScenePlanner(const ScenePlanner&) = delete;
  ScenePlanner& operator=(const ScenePlanner&) = delete;

  // Plans a scene in which an event ends at `event_end_s`, or one with no event.
  Scene plan(double seconds, std::optional<double> event_end_s, Random& random) const;
  bool has_part_of_event(const Scene& scene) const;
  const ClipPool& pool() const { return pool_; }

 private:
  using Utterance = std::vector<Piece>;
  Piece event_piece(Random& random) const;
  Utterance event(Random& random) const;
  Piece other_piece(double seconds, Random& random) const;
  Utterance spliced(Random& random) const;
  Utterance near_miss(Random& random) const;
  Utterance non_event(Random& random) const;
  void add_noise(Scene& scene, double seconds, double level, Random& random) const;

  ClipPool pool_;
  EventShape shape_;
  bool is_training_;
  std::vector<double> other_weights_;  // They are cumulative.
};

}  // namespace motesmith
