// Drives the code in docs/firmware.md that calibrates on the device.
#include "board.h"
#include "readings.h"

bool learn(const void **bytes, size_t *length);

static uint64_t seed = REFERENCE_SEED, last_read, most;
static int rows;

void read_sensors(int16_t row[SENSORS]) {
  if (rows && instructions() - last_read > most) most = instructions() - last_read;
  float readings[SENSORS];
  normal_row(&seed, rows++, readings);
  for (int sensor = 0; sensor < SENSORS; sensor++) row[sensor] = (int16_t)readings[sensor];
  last_read = instructions();
}

int main(void) {
  const void *bytes;
  size_t length;
  REQUIRE(learn(&bytes, &length) && rows == REFERENCE_ROWS);
  report("finishing", (int32_t)(instructions() - last_read));
  report("instructions", (int32_t)most);
  report("model", (int32_t)length);
  report_bytes("bytes", bytes, length);
  return 0;
}
