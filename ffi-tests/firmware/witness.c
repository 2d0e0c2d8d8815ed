// Evaluates a saved network from flash, with no allocator.
#include "board.h"
#include "network.h"
#include "readings.h"

void samedist_hook_panic(void) { require(false, "a panic in the library"); }

int main(void) {
  static float cells[TEST_ROWS * TEST_COLUMNS], scratch[NETWORK_SCRATCH_SIZE / sizeof(float)];
  samedist_witness_view view;
  REQUIRE(!samedist_witness_view_open(&view, network_bytes, sizeof network_bytes, NULL));
  test_sample(ALIKE_SEED, cells);
  uint64_t most = 0;
  for (int row = 0; row < TEST_ROWS; row++) {
    const samedist_matrix point = samedist_row_major_f32(cells + row * TEST_COLUMNS, 1, NETWORK_COLUMNS);
    double value;
    const uint64_t before = instructions();
    REQUIRE(!samedist_witness_view_evaluate(&view, point, scratch, sizeof scratch, &value, NULL, NULL));
    const uint64_t spent = instructions() - before;
    if (spent > most) most = spent;
    report("millionths", (int32_t)(1e6 * value));
  }
  report("model", sizeof network_bytes);
  report("instructions", (int32_t)most);
  return 0;
}
