// Drives the code in docs/firmware.md.
#include "board.h"
#include "readings.h"

bool watch_start(void);
const char *watch_row(const float *row);

int main(void) {
  REQUIRE(watch_start());
  uint64_t seed = STREAM_SEED;
  for (int index = 0; index < STREAM_ROWS; index++) {
    float row[SENSORS];
    stream_row(&seed, index, false, row);
    const char *news = watch_row(row);
    if (!news) continue;
    report("alarm", index + 1);
    print("name ");
    print(news);
    print("\n");
    return 0;
  }
  return 1;
}
