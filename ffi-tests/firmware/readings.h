// Simulated readings, the same on the host and on the device. Each is a multiple of 1/256, so it
// passes through a CSV file and a float unchanged.
#ifndef READINGS_H
#define READINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { SENSORS = 8, CYCLE_ROWS = 96, REFERENCE_ROWS = 5000, ACCEPTED_ROW = 2700, STREAM_ROWS = 3200 };
enum { TEST_COLUMNS = 4, TEST_ROWS = 200 };
enum { REFERENCE_SEED = 1, STREAM_SEED, X_SEED, SHIFTED_SEED, ALIKE_SEED };

// About standard normal: twelve uniform bytes, less their mean.
static inline float noise(uint64_t *seed) {
  int32_t sum = -1530;
  for (int term = 0; term < 12; term++) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    sum += (int32_t)(*seed >> 56);
  }
  return (float)sum / 256;
}

// Counts of a converter, at their costliest to watch: each column has a cycle, and each but the
// first follows those before it. Under PLAIN they are independent noise.
static inline void normal_row(uint64_t *seed, int index, float row[SENSORS]) {
  const int phase = index % CYCLE_ROWS;
  float earlier[3] = {0};
  for (int sensor = 0; sensor < SENSORS; sensor++) {
    const int triangle = phase < CYCLE_ROWS / 2 ? phase : CYCLE_ROWS - phase;
    const int32_t own = (int32_t)(32 * noise(seed));
    const int32_t shared = (int32_t)(earlier[0] + earlier[1] - earlier[2]);
    earlier[2] = earlier[1], earlier[1] = earlier[0];
    earlier[0] = (float)(sensor ? shared / 2 + own / 4 : 2 * own);
    row[sensor] = (float)(1000 * sensor + (20 + sensor) * triangle) + earlier[0];
#ifdef PLAIN
    row[sensor] = (float)(1000 * sensor + 2 * own);
#endif
  }
}

static inline bool lasts_from(int start, int index) { return index >= start && index < start + 150; }

// One fault after another, and then a step in every column at once, which is accepted at ACCEPTED_ROW.
// Only with `gaps` does a sensor die, as integers cannot say so.
static inline void stream_row(uint64_t *seed, int index, bool gaps, float row[SENSORS]) {
  normal_row(seed, index, row);
  if (lasts_from(500, index)) row[2] += 300;
  if (lasts_from(1000, index)) row[5] += (float)(int32_t)(256 * noise(seed));
  if (lasts_from(1500, index)) row[7] = 7500;
  if (lasts_from(2000, index) && gaps) row[1] = __builtin_nanf("");
  if (index >= 2500)
    for (int sensor = 0; sensor < SENSORS; sensor++) row[sensor] -= 900;
}

// The sample with SHIFTED_SEED has its second column moved by one standard deviation.
static inline void test_sample(uint64_t seed, float cells[TEST_ROWS * TEST_COLUMNS]) {
  const float shift = seed == SHIFTED_SEED;
  for (int cell = 0; cell < TEST_ROWS * TEST_COLUMNS; cell++)
    cells[cell] = noise(&seed) + (cell % TEST_COLUMNS == 1 ? shift : 0);
}

#endif
