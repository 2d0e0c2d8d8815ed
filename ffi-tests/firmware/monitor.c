// Runs a monitor from flash, with no allocator.
#include "board.h"
#include "pump.h"
#include "readings.h"

static samedist_monitor monitor;
static float state[PUMP_STATE_SIZE / sizeof(float)];

static void start(void) {
  samedist_monitor_model model;
  REQUIRE(!samedist_monitor_model_open(&model, pump_bytes, sizeof pump_bytes, NULL));
  REQUIRE(samedist_monitor_start(&monitor, &model, state, sizeof state - 1, NULL) ==
          SAMEDIST_BUFFER_TOO_SMALL);
  REQUIRE(!samedist_monitor_start(&monitor, &model, state, sizeof state, NULL));
}

// Neither bad rows nor a loss of power may change the alarms, which are compared with the host's.
static void disturb(void) {
  const float bad[PUMP_COLUMNS] = {[3] = __builtin_nanf("")};
  samedist_error error = {0};
  REQUIRE(samedist_monitor_update(&monitor, bad, PUMP_COLUMNS, &error) == SAMEDIST_BAD_VALUE);
  REQUIRE(error.column == 3);
  REQUIRE(samedist_monitor_update(&monitor, bad, 2, NULL) == SAMEDIST_BAD_SHAPE);

  unsigned char saved[PUMP_SAVED_STATE_SIZE];
  REQUIRE(!samedist_monitor_save(&monitor, saved, sizeof saved, NULL));
  start();
  REQUIRE(!samedist_monitor_restore(&monitor, saved, sizeof saved, NULL));
}

static void announce(void) {
  samedist_moved moved[PUMP_COLUMNS];
  size_t count;
  REQUIRE(!samedist_monitor_moved(&monitor, moved, PUMP_COLUMNS, &count, NULL));
  report("alarm", (int32_t)monitor.rows);
  for (size_t index = 0; index < count; index++) {
    print("moved ");
    print(pump_column_names[moved[index].column]);
    print("\n");
  }
}

int main(void) {
  REQUIRE(!__builtin_strcmp(pump_column_names[1], "say \"hi\""));
  REQUIRE(!__builtin_strcmp(pump_column_names[4], "why?\?/"));
  start();
  uint64_t seed = STREAM_SEED, most = 0;
  for (int index = 0; index < STREAM_ROWS; index++) {
    float row[PUMP_COLUMNS];
    stream_row(&seed, index, row);
    const uint64_t before = instructions();
    const samedist_status status = samedist_monitor_update(&monitor, row, PUMP_COLUMNS, NULL);
    const uint64_t spent = instructions() - before;
    REQUIRE(status == SAMEDIST_OK);
    if (spent > most) most = spent;
    if (monitor.alarm) announce();
    if (monitor.rows % 137 == 0) disturb();
  }
  report("model", sizeof pump_bytes);
  report("state", sizeof monitor + sizeof state);
  report("instructions", (int32_t)most);
  return 0;
}
