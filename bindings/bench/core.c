// The core's own time for the energy test on 1,000 + 1,000 rows of 16 columns, with 999 resamples.
// R and Julia load this and take turns with it, so that the ratio does not depend on the load.
#include <samedist.h>

void core_energy(const double *x, const double *y, double *p_value) {
  samedist_result result = {.size = sizeof result};
  samedist_energy(samedist_column_major(x, 1000, 16), samedist_column_major(y, 1000, 16), NULL,
                  &result, NULL);
  *p_value = result.p_value;
  samedist_result_free(&result);
}
