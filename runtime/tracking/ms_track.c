/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_tracking.h"

/* A detection with a low score may be false, so it must overlap a track more to match it. */
#define WEAK_OVERLAP 0.5f
/* Looks that differ by this many levels on average rule out a match, at an MS_APPEARANCE of 1. */
#define UNLIKE_LEVELS 64.0f
/* A track's look moves this share of the way to that of each detection, times its score. */
#define LOOK_RATE 0.15f
#define LAST_ID 16777215.0f

typedef struct {
  float *tracks, *taken;
  float *looks; /* This is NULL if the detections have none. */
  const float *detections, *settings;
  int32_t slots, count, width;
  float low, high, overlap; /* These thresholds apply to this round of matching. */
  float most_missed;
  int is_by_distance; /* If set, a pair need not overlap. */
} round_t;

static float shared_length(float centre, float size, float start, float length) {
  const float first = centre - 0.5f * size, end = centre + 0.5f * size, other_end = start + length;
  const float shared = (end < other_end ? end : other_end) - (first > start ? first : start);
  return shared > 0.0f ? shared : 0.0f;
}

static float overlap_of(const float *place, const float *box, float right, float down) {
  const float wide = shared_length(place[0] + right, place[2], box[0], box[2]);
  if (wide == 0.0f) return 0.0f;
  const float shared = wide * shared_length(place[1] + down, place[3], box[1], box[3]);
  return ms_ratio(shared, place[2] * place[3] + box[2] * box[3] - shared);
}

static int is_open(const round_t *round, int32_t index) {
  const float *box = round->detections + index * round->width;
  return round->taken[index] == 0.0f && box[4] >= round->low && box[4] < round->high && box[4] > 0.0f &&
         box[2] > 0.0f && box[3] > 0.0f;
}

/* Falls from 1, for a detection that looks just like the track. */
static float resemblance(const round_t *round, int32_t slot, const float *box) {
  if (!round->looks) return 1.0f;
  float difference = 0.0f;
  for (int32_t i = 0; i < MS_LOOK; ++i)
    difference += ms_abs(round->looks[slot * MS_LOOK + i] - box[MS_MOVING_DETECTION + i]);
  return 1.0f - round->settings[MS_APPEARANCE] * difference / (MS_LOOK * UNLIKE_LEVELS);
}

static float measured(const float *box, int32_t axis) {
  return axis < 2 ? box[axis] + 0.5f * box[axis + 2] : box[axis];
}

/* Falls from 1 to 0 at the edge of the track's reach, which widens while it is unseen. */
static float nearness(const float *track, const float *box, float reach) {
  const float *place = track + MS_PLACE;
  const float right = measured(box, 0) - place[0], down = measured(box, 1) - place[1];
  const float taller = 2.0f * (box[3] - place[3]), radius = reach * place[3];
  const float squared_radius = radius * radius * (1.0f + track[MS_COVARIANCE]);
  if (track[MS_ID] == 0.0f || !(squared_radius > 0.0f)) return 0.0f;
  return 1.0f - (right * right + down * down) / squared_radius -
         ms_ratio(taller * taller, place[3] * place[3]);
}

/* Scores a track against a detection, with 0 or less for a pair that may not match. A track that was already
 * matched in this frame has a missed count of 0. */
static float likeness(const round_t *round, int32_t slot, int32_t index) {
  const float *track = round->tracks + slot * MS_TRACK, *box = round->detections + index * round->width;
  if (track[MS_HITS] == 0.0f || track[MS_MISSED] == 0.0f || track[MS_MISSED] > round->most_missed)
    return 0.0f;
  if (round->is_by_distance)
    return nearness(track, box, round->settings[MS_REACH]) + resemblance(round, slot, box) - 1.0f;
  float overlap = overlap_of(track + MS_PLACE, box, 0.0f, 0.0f);
  if (round->width >= MS_MOVING_DETECTION && track[MS_MISSED] == 1.0f) {
    /* The overlap is also tried with the motion that the network predicted, in place of the filter's. */
    const float moved =
        overlap_of(track + MS_PLACE, box, -track[MS_SPEED] - box[5], -track[MS_SPEED + 1] - box[6]);
    if (moved > overlap) overlap = moved;
  }
  /* If two tracks fit equally well, the one that was seen more recently wins. */
  if (overlap < round->overlap) return 0.0f;
  return overlap * box[4] / (1.0f + 0.02f * track[MS_MISSED]) * resemblance(round, slot, box);
}

/* Returns the best match of a detection or of a track's slot, or -1 if there is none. */
static int32_t partner(const round_t *round, int32_t of, int is_slot) {
  int32_t best = -1;
  float most = 0.0f;
  for (int32_t i = 0; i < (is_slot ? round->count : round->slots); ++i) {
    if (is_slot && !is_open(round, i)) continue;
    const float value = is_slot ? likeness(round, of, i) : likeness(round, i, of);
    if (value > most) {
      most = value;
      best = i;
    }
  }
  return best;
}

static void predict(float *track, float agility) {
  float *p = track + MS_COVARIANCE;
  /* An unseen object is taken to keep its size. */
  if (track[MS_MISSED] > 0.0f) track[MS_SPEED + 2] = track[MS_SPEED + 3] = 0.0f;
  for (int32_t axis = 0; axis < 4; ++axis) track[MS_PLACE + axis] += track[MS_SPEED + axis];
  p[0] += 2.0f * p[1] + p[2] + 1.0f;
  p[1] += p[2];
  p[2] += agility * agility;
  track[MS_MISSED] += 1.0f;
}

static void correct(float *track, const float *box) {
  float *p = track + MS_COVARIANCE;
  const float place_gain = p[0] / (p[0] + 1.0f), speed_gain = p[1] / (p[0] + 1.0f);
  for (int32_t axis = 0; axis < 4; ++axis) {
    const float surprise = measured(box, axis) - track[MS_PLACE + axis];
    track[MS_PLACE + axis] += place_gain * surprise;
    track[MS_SPEED + axis] += speed_gain * surprise;
  }
  p[2] -= speed_gain * p[1];
  p[0] = place_gain;
  p[1] = speed_gain;
  track[MS_HITS] += 1.0f;
  track[MS_MISSED] = 0.0f;
  track[MS_SCORE] = box[4];
}

static void learn_look(const round_t *round, int32_t slot, const float *box, float rate) {
  for (int32_t i = 0; round->looks && i < MS_LOOK; ++i) {
    float *look = round->looks + slot * MS_LOOK + i;
    *look += rate * (box[MS_MOVING_DETECTION + i] - *look);
  }
}

/* Joining pairs that are each other's best is greedy matching, with no table of all the pairs. */
static void match(const round_t *round) {
  for (int is_waiting = 1; is_waiting;) {
    is_waiting = 0;
    for (int32_t index = 0; index < round->count; ++index) {
      const int32_t slot = is_open(round, index) ? partner(round, index, 0) : -1;
      if (slot < 0) continue;
      if (partner(round, slot, 1) == index) {
        const float *box = round->detections + index * round->width;
        correct(round->tracks + slot * MS_TRACK, box);
        learn_look(round, slot, box, LOOK_RATE * box[4]);
        round->taken[index] = 1.0f;
      } else {
        is_waiting = 1;
      }
    }
  }
}

/* Starts a track in a free slot, or else replaces the track that has been lost longest. */
static void start(const round_t *round, const float *box, float agility) {
  float *chosen = 0;
  for (float *track = round->tracks; track < round->tracks + round->slots * MS_TRACK; track += MS_TRACK) {
    if (track[MS_HITS] == 0.0f || track[MS_MISSED] > (chosen ? chosen[MS_MISSED] : 0.0f)) chosen = track;
    if (track[MS_HITS] == 0.0f) break;
  }
  if (!chosen) return;
  for (int32_t axis = 0; axis < 4; ++axis) {
    chosen[MS_PLACE + axis] = measured(box, axis);
    chosen[MS_SPEED + axis] = 0.0f;
  }
  learn_look(round, (int32_t)(chosen - round->tracks) / MS_TRACK, box, 1.0f);
  chosen[MS_HITS] = 1.0f;
  chosen[MS_SCORE] = box[4];
  chosen[MS_ID] = chosen[MS_MISSED] = chosen[MS_COVARIANCE + 1] = 0.0f;
  chosen[MS_COVARIANCE] = 4.0f;
  chosen[MS_COVARIANCE + 2] = 100.0f * agility * agility;
}

void ms_track(float *state, int32_t slots, const float *detections, int32_t count, int32_t width,
              const float *settings, float *taken) {
  float *const tracks = state + MS_TRACKER_HEADER, *const end = tracks + slots * MS_TRACK;
  const float confidence =
      settings[settings[MS_CONFIDENCE] > settings[MS_LEAST_SCORE] ? MS_CONFIDENCE : MS_LEAST_SCORE];
  for (int32_t index = 0; index < count; ++index) taken[index] = 0.0f;
  for (float *track = tracks; track < end; track += MS_TRACK) {
    if (track[MS_HITS] > 0.0f) predict(track, settings[MS_AGILITY]);
  }

  const round_t strong = {.tracks = tracks,
                          .taken = taken,
                          .looks = width == MS_DETECTION_WITH_LOOK ? end : 0,
                          .detections = detections,
                          .settings = settings,
                          .slots = slots,
                          .count = count,
                          .width = width,
                          .low = confidence,
                          .high = 1e30f,
                          .overlap = settings[MS_OVERLAP],
                          .most_missed = 1e30f};
  round_t weak = strong, distant = strong;
  weak.low = settings[MS_LEAST_SCORE];
  weak.high = confidence;
  weak.overlap = WEAK_OVERLAP;
  weak.most_missed = 1.0f + settings[MS_COAST];
  distant.is_by_distance = 1;
  match(&strong);
  match(&weak);
  if (strong.looks) match(&distant);

  for (float *track = tracks; track < end; track += MS_TRACK) {
    if (track[MS_MISSED] > (track[MS_ID] > 0.0f ? settings[MS_PATIENCE] : 0.0f)) track[MS_HITS] = 0.0f;
  }
  for (int32_t index = 0; index < count; ++index) {
    if (is_open(&strong, index)) start(&strong, detections + index * width, settings[MS_AGILITY]);
  }
  /* Objects in the first frame are reported at once, since they have had no chance to be confirmed. */
  const float needed = state[1] == 0.0f ? 1.0f : settings[MS_CONFIRM];
  for (float *track = tracks; track < end; track += MS_TRACK) {
    if (track[MS_ID] == 0.0f && track[MS_HITS] >= needed)
      track[MS_ID] = state[0] = state[0] < LAST_ID ? state[0] + 1.0f : 1.0f;
  }
  state[1] = 1.0f;
}
