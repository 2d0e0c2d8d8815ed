// Drives the code in docs/firmware.md.
#include "board.h"
#include "readings.h"

bool watch_start(void);
const char *watch_row(const float *row);

int main(void) {
  REQUIRE(watch_start());
  uint64_t seed = STREAM_SEED;
  for (int index = 1; index <= 100; index++) {
    float row[SENSORS];
    normal_row(&seed, row);
    row[0] += 3;
    const char *news = watch_row(row);
    if (!news) continue;
    REQUIRE(news[0] == 'f');
    report("alarm", index);
  }
  return 0;
}
