/* Prints how many float32 multiply-adds this core does in a second, from registers, in its widest vectors. */
#include <stdio.h>
#include <time.h>

/* Twelve independent sums hide the latency of two FMA units. */
enum { kSums = 12, kRounds = 20000000, kTries = 8, kLanes = __BIGGEST_ALIGNMENT__ / sizeof(float) };
typedef float Vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static volatile Vector source = {0.5f}, sink;

static double seconds_for_rounds(void) {
  Vector sums[kSums];
  const Vector factor = source, term = source;
#pragma GCC unroll 12
  for (int i = 0; i < kSums; ++i) sums[i] = source;
  const double start = now();
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
    for (int i = 0; i < kSums; ++i) sums[i] = sums[i] * factor + term;
  }
#pragma GCC unroll 12
  for (int i = 0; i < kSums; ++i) sink = sums[i];
  return now() - start;
}

int main(void) {
  double least = seconds_for_rounds();
  for (int i = 1; i < kTries; ++i) {
    const double seconds = seconds_for_rounds();
    if (seconds < least) least = seconds;
  }
  printf("%g\n", (double)kRounds * kSums * kLanes / least);
  return 0;
}
