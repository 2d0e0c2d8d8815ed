// Rows enough that their square, or the product of two samples' sizes, overflows 32 bits.
#include "../check.h"

enum { ROWS = 200000, DRAWS = 20 };
static double x[ROWS], y[ROWS];

// Y is N(50, 9), apart from `share` of X. X is moved and stretched alike, to be comparable.
static bool rejects(uint32_t method, uint64_t seed, double share) {
  fill_normal(x, ROWS, 2 * seed + 1);
  fill_normal(y, ROWS, 2 * seed + 2);
  for (size_t row = 0; row < ROWS; row++) {
    y[row] = 50 + 3 * (y[row] + share * x[row]);
    if (method == SAMEDIST_ME) x[row] = 50 + 3 * x[row];
  }
  samedist_options options = default_options();
  options.seed = seed;
  options.resamples = 199;
  options.random_locations = 1;
  options.location_count = 2;
  samedist_result result = {.size = sizeof result};
  samedist_error error;
  SUCCEEDS(run(method, samedist_row_major(x, ROWS, 1), samedist_row_major(y, ROWS, 1), &options,
               &result, &error));
  bool rejected = result.rejected;
  samedist_result_free(&result);
  return rejected;
}

int main(void) {
  CHECK(sizeof(size_t) == 4);
  const uint32_t methods[] = {SAMEDIST_ME, SAMEDIST_NFSIC, SAMEDIST_FSIC};
  for (size_t at = 0; at < COUNT(methods); at++) {
    int rejections = 0;
    for (uint64_t seed = 0; seed < DRAWS; seed++) rejections += rejects(methods[at], seed, 0);
    CONTEXT("method %u rejects %d of %d true nulls", methods[at], rejections, DRAWS);
    // A valid test passes this all but once in 3,000 times.
    CHECK(rejections <= 5);
    CHECK(rejects(methods[at], 0, 0.5));
  }
}
