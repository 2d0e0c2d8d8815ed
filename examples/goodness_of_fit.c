// A model enters as its scores, the gradient of its log density. Here the model is a standard
// normal, whose score at x is -x, and the sample is uniform with the same mean and variance.
#include <samedist.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 2000 };

int main(void) {
  static double sample[ROWS], scores[ROWS];
  for (int row = 0; row < ROWS; row++) {
    sample[row] = 3.464 * (rand() / (double)RAND_MAX - 0.5);
    scores[row] = -sample[row];
  }

  samedist_result result = {.size = sizeof result};
  samedist_error error = {0};
  samedist_matrix x = samedist_row_major(sample, ROWS, 1);
  if (samedist_fit_auto(x, samedist_row_major(scores, ROWS, 1), NULL, &result, &error)) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  printf("%s (p = %g)\n", result.verdict, result.p_value);
  if (result.columns[0].change) printf("x is %s\n", result.columns[0].change_text);
  for (size_t at = 0; at < result.location_count; at++) {
    const samedist_location *location = &result.locations[at];
    printf("at %5.2f, score %5.1f: %s%s\n", location->point[0], location->score,
           location->meaning_text, location->column == SAMEDIST_NONE ? "" : " x");
  }
  samedist_result_free(&result);
}
