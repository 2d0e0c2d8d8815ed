// Runs on the host, and writes the device's readings as CSV files in the current folder.
#include <stdio.h>
#include <stdlib.h>

#include "readings.h"

// The names would break a header that did not keep them as text.
static const char SENSOR_NAMES[] = "flow,\"say \"\"hi\"\"\",température,a*/b,why?\?/,back\\slash,%s,rpm";

static void write_table(const char *path, const char *names, const float *cells, int rows, int columns) {
  FILE *file = fopen(path, "w");
  if (!file) exit(1);
  fprintf(file, "%s\n", names);
  for (int cell = 0; cell < rows * columns; cell++)
    fprintf(file, "%.8f%c", (double)cells[cell], (cell + 1) % columns ? ',' : '\n');
  if (fclose(file)) exit(1);
}

int main(void) {
  static float cells[REFERENCE_ROWS * SENSORS];
  uint64_t seed = REFERENCE_SEED;
  for (int row = 0; row < REFERENCE_ROWS; row++) normal_row(&seed, row, cells + row * SENSORS);
  write_table("reference.csv", SENSOR_NAMES, cells, REFERENCE_ROWS, SENSORS);
  for (int gaps = 0; gaps < 2; gaps++) {
    seed = STREAM_SEED;
    for (int row = 0; row < STREAM_ROWS; row++) stream_row(&seed, row, gaps, cells + row * SENSORS);
    write_table(gaps ? "gaps-before.csv" : "whole-before.csv", SENSOR_NAMES, cells, ACCEPTED_ROW, SENSORS);
    write_table(gaps ? "gaps-after.csv" : "whole-after.csv", SENSOR_NAMES, cells + ACCEPTED_ROW * SENSORS,
                STREAM_ROWS - ACCEPTED_ROW, SENSORS);
  }

  const char *paths[] = {"x.csv", "shifted.csv", "alike.csv"};
  for (int sample = 0; sample < 3; sample++) {
    test_sample((uint64_t)(X_SEED + sample), cells);
    write_table(paths[sample], "a,b,c,d", cells, TEST_ROWS, TEST_COLUMNS);
  }
  return 0;
}
