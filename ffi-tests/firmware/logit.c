// Trains the network and runs the whole logit test on the device.
#include <malloc.h>

#include "board.h"
#include "readings.h"

void *samedist_hook_allocate(size_t size, size_t alignment) { return memalign(alignment, size); }

void samedist_hook_free(void *pointer, size_t size) {
  (void)size;
  free(pointer);
}

static void test(const char *name, uint64_t y_seed) {
  static float x[TEST_ROWS * TEST_COLUMNS], y[TEST_ROWS * TEST_COLUMNS];
  test_sample(X_SEED, x);
  test_sample(y_seed, y);
  double statistic, p_value;
  samedist_error error = {0};
  const uint64_t before = instructions();
  const samedist_status status = samedist_logit_compact(
      samedist_row_major_f32(x, TEST_ROWS, TEST_COLUMNS),
      samedist_row_major_f32(y, TEST_ROWS, TEST_COLUMNS), 0, &statistic, &p_value, &error);
  require(status == SAMEDIST_OK, error.message);
  report("instructions", (int32_t)(instructions() - before));
  print(name);
  report("-rejected", p_value <= 0.05);
  print(name);
  report("-millionths", (int32_t)(1e6 * statistic));
}

int main(void) {
  test("shifted", SHIFTED_SEED);
  test("alike", ALIKE_SEED);
  return 0;
}
