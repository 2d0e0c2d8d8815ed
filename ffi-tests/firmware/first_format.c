// A monitor of format 1, with the sizes and the samedist.h of release 0.1.0.
#include "board.h"
#include "old.h"

_Static_assert(OLD_STATE_SIZE == 276 && OLD_SAVED_STATE_SIZE == 272, "the sizes that 0.1.0 exported");

int main(void) {
  static samedist_monitor monitor;
  static float state[OLD_STATE_SIZE / sizeof(float)];
  samedist_monitor_model model;
  REQUIRE(!samedist_monitor_model_open(&model, old_bytes, sizeof old_bytes, NULL));
  REQUIRE(!samedist_monitor_start(&monitor, &model, state, sizeof state, NULL));
  // The rows that tests/data/v1-values.txt is for.
  int32_t alarms = 0;
  for (int cell = 0; cell < 40; cell += 2) {
    const float row[OLD_COLUMNS] = {(float)(cell % 3), (float)((cell + 1) * (cell + 1) % 7)};
    REQUIRE(!samedist_monitor_update(&monitor, row, OLD_COLUMNS, NULL));
    alarms += monitor.alarm;
  }
  unsigned char saved[OLD_SAVED_STATE_SIZE];
  REQUIRE(!samedist_monitor_save(&monitor, saved, sizeof saved, NULL));
  REQUIRE(!samedist_monitor_restore(&monitor, saved, sizeof saved, NULL));
  report("thousandths", (int32_t)(1000 * monitor.score));
  report("alarms", alarms);
  return 0;
}
