// Runs a monitor from flash, with no allocator. Its rows are floats, or integers of BITS bits.
#include "board.h"
#include "pump.h"
#include "readings.h"

#if BITS == 16
typedef int16_t cell;
#define update samedist_monitor_update_i16
#elif BITS == 32
typedef int32_t cell;
#define update samedist_monitor_update_i32
#else
typedef float cell;
#define update samedist_monitor_update
#define BITS 0
#endif

static samedist_monitor monitor;
static float state[PUMP_STATE_SIZE / sizeof(float)];
static unsigned char saved[PUMP_SAVED_STATE_SIZE];

static void start(void) {
  samedist_monitor_model model;
  REQUIRE(!samedist_monitor_model_open_latest(&model, pump_bytes, sizeof pump_bytes, NULL));
  REQUIRE(samedist_monitor_start(&monitor, &model, state, sizeof state - 1, NULL) ==
          SAMEDIST_BUFFER_TOO_SMALL);
  REQUIRE(!samedist_monitor_start(&monitor, &model, state, sizeof state, NULL));
}

// Neither bad rows nor a loss of power may change the alarms, which are compared with the host's.
static void disturb(void) {
  cell bad[PUMP_COLUMNS] = {0};
  REQUIRE(update(&monitor, bad, 2, NULL) == SAMEDIST_BAD_SHAPE);
#if !BITS
  samedist_error error = {0};
  bad[3] = __builtin_inff();
  REQUIRE(update(&monitor, bad, PUMP_COLUMNS, &error) == SAMEDIST_BAD_VALUE && error.column == 3);
#endif

  REQUIRE(!samedist_monitor_save(&monitor, saved, sizeof saved, NULL));
  start();
  REQUIRE(!samedist_monitor_restore(&monitor, saved, sizeof saved, NULL));
}

static void print_column(const char *event, size_t column, const char *news) {
  print(event);
  print_number((int32_t)monitor.rows);
  print(" ");
  print(pump_column_names[column]);
  print(": ");
  print(news);
  print("\n");
}

static void announce(void) {
  samedist_moved moved[PUMP_COLUMNS];
  size_t recovered[PUMP_COLUMNS], count;
  if (monitor.alarm) {
    REQUIRE(!samedist_monitor_newly_moved(&monitor, moved, PUMP_COLUMNS, &count, NULL));
    REQUIRE(count > 0);
    for (size_t index = 0; index < count; index++) print_column("alarm ", moved[index].column, moved[index].text);
  }
  if (monitor.recovered) {
    REQUIRE(!samedist_monitor_recovered(&monitor, recovered, PUMP_COLUMNS, &count, NULL));
    for (size_t index = 0; index < count; index++) print_column("recovery ", recovered[index], "recovered");
  }
}

int main(void) {
  start();
  uint64_t seed = STREAM_SEED, most = 0, total = 0;
  for (int index = 0; index < STREAM_ROWS; index++) {
    float readings[PUMP_COLUMNS];
    cell row[PUMP_COLUMNS];
    stream_row(&seed, index, !BITS, readings);
    for (int column = 0; column < PUMP_COLUMNS; column++) row[column] = (cell)readings[column];
    if (index == ACCEPTED_ROW) REQUIRE(!samedist_monitor_accept(&monitor, NULL));

    const uint64_t before = instructions();
    const samedist_status status = update(&monitor, row, PUMP_COLUMNS, NULL);
    const uint64_t spent = instructions() - before;
    REQUIRE(status == SAMEDIST_OK);
    total += spent;
    if (spent > most) most = spent;
    announce();
    if (index % 137 == 0) disturb();
  }
  REQUIRE(!samedist_monitor_save(&monitor, saved, sizeof saved, NULL));
  report_bytes("saved", saved, sizeof saved);
  report("model", sizeof pump_bytes);
  report("state", sizeof monitor + sizeof state);
  report("instructions", (int32_t)most);
  report("mean", (int32_t)(total / STREAM_ROWS));
  return 0;
}
