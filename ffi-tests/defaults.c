// The defaults for fit and independence: choosing them, their models and their findings.
#include "check.h"

enum { ROWS = 400, COLUMNS = 3, CELLS = ROWS * COLUMNS };
static double cells[CELLS], numbers[CELLS], more_numbers[CELLS];
static samedist_result result = {.size = sizeof result}, other = {.size = sizeof other};
static samedist_error error;

static samedist_matrix matrix(const double *first, size_t columns) {
  return samedist_row_major(first, ROWS, columns);
}

static bool same(const char *text, const char *expected) { return !strcmp(text, expected); }

static void auto_is_that_of_the_question(void) {
  fill_normal(cells, ROWS, 1);
  for (size_t at = 0; at < ROWS; at++) numbers[at] = -cells[at];
  samedist_matrix x = matrix(cells, 1), y = matrix(numbers, 1);
  SUCCEEDS(samedist_goodness_of_fit(SAMEDIST_AUTO, x, y, NULL, &result, &error));
  CHECK(result.method == SAMEDIST_FIT_AUTO && same(result.method_name, "auto"));
  SUCCEEDS(samedist_independence(SAMEDIST_AUTO, x, y, NULL, &result, &error));
  CHECK(result.method == SAMEDIST_INDEPENDENCE_AUTO && same(result.method_name, "auto"));

  uint32_t method;
  const uint32_t paired = SAMEDIST_QUESTION_INDEPENDENCE;
  samedist_options options = default_options();
  SUCCEEDS(samedist_choose_method(paired, NULL, &options, &method, &error));
  CHECK(method == SAMEDIST_INDEPENDENCE_AUTO);
  options.ridge = 0.1;
  SUCCEEDS(samedist_choose_method(paired, NULL, &options, &method, &error));
  CHECK(method == SAMEDIST_NFSIC);
  const samedist_status bad = SAMEDIST_BAD_ARGUMENT;
  FAILS(samedist_independence(SAMEDIST_AUTO, x, y, &options, &result, &error), bad, "only nfsic");
  FAILS(samedist_choose_method(paired, "mmd", NULL, &method, &error), bad, "no method");
  FAILS(samedist_choose_method(paired + 1, NULL, NULL, &method, &error), bad, "question");
}

static void a_dependent_pair_is_named(void) {
  fill_normal(cells, CELLS, 2);
  fill_normal(numbers, CELLS, 3);
  for (size_t row = 0; row < ROWS; row++) numbers[row * COLUMNS + 2] -= 2 * cells[row * COLUMNS + 1];
  SUCCEEDS(samedist_independence_auto(matrix(cells, COLUMNS), matrix(numbers, COLUMNS), NULL,
                                      &result, &error));
  CHECK(result.pair_count > 0 && result.pair_size == sizeof(samedist_pair) && !result.directions);
  samedist_pair pair = result.pairs[0];
  CHECK(pair.columns[0] == 1 && pair.columns[1] == COLUMNS + 2 && pair.p_value <= result.alpha);
  CHECK(pair.change == SAMEDIST_CHANGE_FALLS && same(pair.change_kind, "falls"));
  CHECK(pair.strength > 0.6 && pair.strength <= 1);
  CHECK(result.columns[1].strength > 0.6 && result.columns[0].strength < 0.3);
}

// The model is a standard normal, and the first two columns have a correlation of 0.8.
static void a_relation_that_misfits_is_named(void) {
  fill_normal(cells, CELLS, 4);
  for (double *row = cells; row < cells + CELLS; row += COLUMNS) row[1] = 0.8 * row[0] + 0.6 * row[1];
  for (size_t at = 0; at < CELLS; at++) numbers[at] = -cells[at];
  samedist_matrix x = matrix(cells, COLUMNS), scores = matrix(numbers, COLUMNS);
  SUCCEEDS(samedist_fit_auto(x, scores, NULL, &result, &error));
  CHECK(result.pair_count > 0 && result.pairs[0].columns[0] + result.pairs[0].columns[1] == 1);
  CHECK(result.pairs[0].change == SAMEDIST_CHANGE_CORRELATION_TOO_HIGH);
  CHECK(isnan(result.pairs[0].strength) && isnan(result.columns[0].strength));

  // Now the model has that correlation too, but the sample is too wide across the ridge.
  const double mean[COLUMNS] = {0}, covariance[] = {1, 0.98, 0, 0.98, 1, 0, 0, 0, 1};
  SUCCEEDS(samedist_gaussian_scores(x, samedist_row_major(mean, 1, COLUMNS),
                                    samedist_row_major(covariance, 3, 3), numbers, &error));
  SUCCEEDS(samedist_fit_auto(x, scores, NULL, &result, &error));
  CHECK(result.direction_count > 0 && result.direction_size == sizeof(samedist_direction));
  samedist_direction across = result.directions[0];
  CHECK(across.change == SAMEDIST_CHANGE_TOO_WIDE && same(across.change_text, "too wide"));
  CHECK(across.weights[0] * across.weights[1] < -0.45 && across.p_value <= result.alpha);
}

// An exponential distribution that starts at 5.
static void a_row_outside_the_bounds_is_named(void) {
  uint64_t state = 5;
  for (size_t at = 0; at < ROWS; at++) cells[at] = 5 - log(uniform(&state)), numbers[at] = -1;
  samedist_matrix x = matrix(cells, 1), scores = matrix(numbers, 1);
  samedist_bounds bounds = {0, 5, INFINITY};
  samedist_options options = default_options();
  options.bounds = &bounds;
  options.bounds_count = 1;
  SUCCEEDS(samedist_fit_auto(x, scores, &options, &result, &error));
  CHECK(!result.rejected && result.observation_count == 0);

  cells[17] = 4, numbers[17] = NAN;
  SUCCEEDS(samedist_fit_auto(x, scores, &options, &result, &error));
  samedist_observation seen = result.observations[0];
  CHECK(result.rejected && same(seen.kind, "out_of_range") && seen.row == 17 && seen.column == 0);

  const samedist_status bad = SAMEDIST_BAD_ARGUMENT;
  FAILS(samedist_mmd(x, x, &options, &result, &error), bad, "bounds");
  bounds.high = 0;
  FAILS(samedist_fit_auto(x, scores, &options, &result, &error), bad, "bounds");
  options.bounds = NULL;
  FAILS(samedist_fit_auto(x, scores, &options, &result, &error), bad, "bounds: the pointer");
}

// A fair die, whose number of sides is the context.
static double at_most(void *sides, size_t column, double value) {
  CHECK(column == 0);
  return floor(value) / *(double *)sides;
}

static double less_than(void *sides, size_t column, double value) {
  return at_most(sides, column, value - 1);
}

static void a_distribution_function_is_values_or_a_callback(void) {
  uint64_t state = 6;
  double sides = 6;
  for (size_t at = 0; at < ROWS; at++) {
    cells[at] = ceil(sides * uniform(&state));
    numbers[at] = at_most(&sides, 0, cells[at]);
    more_numbers[at] = less_than(&sides, 0, cells[at]);
  }
  samedist_matrix x = matrix(cells, 1), at = matrix(numbers, 1), below = matrix(more_numbers, 1);
  samedist_model values = {.size = sizeof values, .cdf = &at, .cdf_below = &below};
  samedist_model called = {
      .size = sizeof called, .function = at_most, .function_below = less_than, .context = &sides};
  SUCCEEDS(samedist_model_test(SAMEDIST_AUTO, x, &values, NULL, &result, &error));
  SUCCEEDS(samedist_model_test(SAMEDIST_AUTO, x, &called, NULL, &other, &error));
  CHECK(!result.rejected && other.statistic == result.statistic && other.p_value == result.p_value);

  samedist_table table = {.size = sizeof table, .source = "throws", .cells = x};
  samedist_frame frame = {.size = sizeof frame};
  SUCCEEDS(samedist_frame_new((const samedist_table *[]){&table}, 1, SAMEDIST_STACKED, NULL, &frame,
                              &error));
  SUCCEEDS(samedist_frame_test(&frame, NULL, &called, NULL, &other, &error));
  CHECK(other.statistic == result.statistic);
  samedist_frame_free(&frame);

  sides = 8;
  SUCCEEDS(samedist_model_test(SAMEDIST_AUTO, x, &called, NULL, &result, &error));
  CHECK(result.rejected && result.columns[0].change != SAMEDIST_CHANGE_NONE);
  sides = NAN;
  CHECK(samedist_model_test(SAMEDIST_AUTO, x, &called, NULL, &result, &error) == SAMEDIST_BAD_VALUE);
  CHECK(error.row == 0 && error.column == 0);
  numbers[9] = 1.5;
  FAILS(samedist_model_test(SAMEDIST_AUTO, x, &values, NULL, &result, &error), SAMEDIST_BAD_VALUE,
        "cdf, row 9, column 0");
}

static void a_model_has_one_form(void) {
  samedist_matrix x = matrix(cells, 1);
  const struct {
    samedist_model model;
    const char *words;
  } cases[] = {
      {{.size = sizeof(samedist_model)}, "it needs scores"},
      {{.size = sizeof(samedist_model), .scores = &x, .cdf = &x}, "only one"},
      {{.size = sizeof(samedist_model), .components = 1, .cdf_below = &x}, "needs cdf"},
      {{.size = sizeof(samedist_model), .cdf = &x, .function_below = less_than}, "needs function"},
      {{.scores = &x}, "sizeof"},
  };
  for (size_t at = 0; at < COUNT(cases); at++) {
    FAILS(samedist_model_test(SAMEDIST_AUTO, x, &cases[at].model, NULL, &result, &error),
          SAMEDIST_BAD_ARGUMENT, cases[at].words);
  }
  FAILS(samedist_model_test(SAMEDIST_AUTO, x, NULL, NULL, &result, &error), SAMEDIST_BAD_ARGUMENT,
        "model");
}

static void a_frame_takes_bounds_by_name(void) {
  const samedist_field fields[] = {{.name = "skipped", .values = cells}, {.name = "rate", .values = cells}};
  samedist_table table = {.size = sizeof table, .source = "draws", .rows = ROWS, .fields = fields,
                          .field_count = COUNT(fields), .field_size = sizeof *fields};
  const samedist_setting settings[] = {{"exclude", "skipped"}, {"bounds", "skipped=0:1,rate=-2:"}};
  samedist_options options = default_options();
  options.settings = settings;
  options.setting_count = COUNT(settings);
  samedist_frame frame = {.size = sizeof frame};
  SUCCEEDS(samedist_frame_new((const samedist_table *[]){&table}, 1, SAMEDIST_STACKED, &options,
                              &frame, &error));
  CHECK(frame.bounds_count == 1 && frame.bounds->column == 0);
  CHECK(frame.bounds->low == -2 && frame.bounds->high == INFINITY);
  samedist_frame_free(&frame);
}

int main(void) {
  auto_is_that_of_the_question();
  a_model_has_one_form();
  a_frame_takes_bounds_by_name();
  a_dependent_pair_is_named();
  a_distribution_function_is_values_or_a_callback();
  a_row_outside_the_bounds_is_named();
  a_relation_that_misfits_is_named();
  samedist_result_free(&result);
  samedist_result_free(&other);
}
