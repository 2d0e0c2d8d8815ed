// Simulated readings, the same on the host and on the device. Each is a multiple of 1/256, so it
// passes through a CSV file and a float unchanged.
#ifndef READINGS_H
#define READINGS_H

#include <stdint.h>

enum { SENSORS = 8, REFERENCE_ROWS = 20000, STREAM_ROWS = 12000 };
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

static inline void normal_row(uint64_t *seed, float row[SENSORS]) {
  for (int sensor = 0; sensor < SENSORS; sensor++) row[sensor] = (float)(20 * sensor) + noise(seed);
}

// Sensor 2 reads high for a while, and later sensor 5 becomes noisy.
static inline void stream_row(uint64_t *seed, int index, float row[SENSORS]) {
  normal_row(seed, row);
  if (index >= 6000 && index < 7000) row[2] += 1;
  if (index >= 10000) row[5] += 2 * noise(seed);
}

// The sample with SHIFTED_SEED has its second column moved by one standard deviation.
static inline void test_sample(uint64_t seed, float cells[TEST_ROWS * TEST_COLUMNS]) {
  const float shift = seed == SHIFTED_SEED;
  for (int cell = 0; cell < TEST_ROWS * TEST_COLUMNS; cell++)
    cells[cell] = noise(&seed) + (cell % TEST_COLUMNS == 1 ? shift : 0);
}

#endif
