/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_kalman.h"
#include "ms_rules.h"

static float sine(float angle, int32_t quarters) {
  const float radians = angle * 1.74532925e-9f;
  float value;
  ms_sine(&radians, 1, quarters, &value);
  return value;
}

/* Returns the ellipsoid's radius of curvature from east to west, divided by that at the equator. */
static float bulge(float latitude) {
  const float rise = sine(latitude, 0);
  return 1.0f / ms_sqrt(1.0f - 6.69438e-3f * rise * rise);
}

void ms_to_local(int32_t origin_latitude, int32_t origin_longitude, int32_t latitude, int32_t longitude,
                 float *east_north) {
  const int64_t turn = 3600000000, apart = (int64_t)longitude - origin_longitude;
  const float across = (float)(int32_t)(apart > turn / 2    ? apart - turn
                                        : apart < -turn / 2 ? apart + turn
                                                            : apart);
  const float up = (float)(latitude - origin_latitude), middle = bulge((float)origin_latitude + 0.5f * up);
  const float parallel = 6378137.0f * bulge((float)latitude) * sine((float)latitude, 1);
  const float meridian = 6335439.3f * middle * middle * middle, bend = sine(0.5f * across, 0);
  east_north[0] = parallel * sine(across, 0);
  east_north[1] = meridian * sine(up, 0) + 2.0f * parallel * sine((float)origin_latitude, 0) * bend * bend;
}
