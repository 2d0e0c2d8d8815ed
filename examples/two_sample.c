// Did two of Michelson's 1879 series measure the same speed of light? (km/s, less 299,000)
#include <samedist.h>
#include <stdio.h>

static const double first[] = {850,  740, 900, 1070, 930, 850, 950,  980,  980, 880,
                               1000, 980, 930, 650,  760, 810, 1000, 1000, 960, 960};
static const double fourth[] = {890, 810, 810, 820, 800, 770, 760, 740, 750, 760,
                                910, 920, 890, 860, 880, 720, 840, 850, 850, 780};

int main(void) {
  samedist_matrix x = samedist_row_major(first, 20, 1), y = samedist_row_major(fourth, 20, 1);
  samedist_result result = {.size = sizeof result};
  samedist_error error = {0};
  if (samedist_auto(x, y, NULL, &result, &error)) return fprintf(stderr, "%s\n", error.message), 1;
  printf("%s (p = %g)\n", result.verdict, result.p_value);
  samedist_result_free(&result);
}
