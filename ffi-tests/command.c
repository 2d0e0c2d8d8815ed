// Writes two samples as x.csv and y.csv, and prints each two-sample method's name and p-value, for
// comparison with the command's.
#include "check.h"

enum { ROWS = 80, COLUMNS = 3, SEED = 7 };

static samedist_matrix written(const char *path, double *cells, uint64_t seed) {
  FILE *file = fopen(path, "w");
  CHECK(file);
  fill_normal(cells, ROWS * COLUMNS, seed);
  for (int at = 0; at < ROWS * COLUMNS; at++) {
    fprintf(file, "%.17g%c", cells[at], (at + 1) % COLUMNS ? ',' : '\n');
  }
  CHECK(!fclose(file));
  return samedist_row_major(cells, ROWS, COLUMNS);
}

int main(void) {
  static double x_cells[ROWS * COLUMNS], y_cells[ROWS * COLUMNS];
  samedist_matrix x = written("x.csv", x_cells, 1), y = written("y.csv", y_cells, 2);
  samedist_result result = {.size = sizeof result};
  samedist_error error = {0};
  samedist_options options = default_options();
  options.seed = SEED;
  for (uint32_t method = 0; method <= SAMEDIST_ME; method++) {
    SUCCEEDS(run(method, x, y, &options, &result, &error));
    printf("%s %d %.17g\n", result.method_name, SEED, result.p_value);
  }
  samedist_result_free(&result);
}
