// Groups, pairs, given columns, weights and a tolerance, from C.
#include "check.h"

enum { ROWS = 200, COLUMNS = 2, GROUPS = 4 };
static samedist_error error;
static samedist_result result = {.size = sizeof result};
static double cells[GROUPS][ROWS][COLUMNS], x[ROWS], y[ROWS];

static samedist_matrix column_of(const double *values, size_t rows) {
  return samedist_row_major(values, rows, 1);
}

static samedist_status compare(const samedist_options *options) {
  return samedist_auto(column_of(x, ROWS), column_of(y, ROWS), options, &result, &error);
}

static void the_odd_group_is_named(void) {
  samedist_matrix samples[GROUPS];
  fill_normal(&cells[0][0][0], GROUPS * ROWS * COLUMNS, 1);
  for (size_t row = 0; row < ROWS; row++) cells[2][row][1] += 2;
  for (size_t at = 0; at < GROUPS; at++) samples[at] = samedist_row_major(cells[at][0], ROWS - at, COLUMNS);
  SUCCEEDS(samedist_groups(SAMEDIST_AUTO, samples, GROUPS, NULL, &result, &error));
  CHECK(result.rejected && result.check == SAMEDIST_CHECK_FAILED && result.group_count == GROUPS);
  CHECK(result.rows[0] == ROWS && result.rows[1] == 3 * ROWS - 6 && !result.witness && !result.row_witness);
  const samedist_group *odd = SAMEDIST_ITEM(samedist_group, result.groups, result.group_size, 2);
  for (size_t at = 0; at < GROUPS; at++) {
    const samedist_group *group = &result.groups[at];
    CHECK(group->rows == ROWS - at && group->effective_rows > ROWS / 2 && group->p_value >= odd->p_value);
  }
  CHECK(odd->p_value <= result.alpha && odd->column_count >= 1 && odd->column_size == sizeof *odd->columns);
  CHECK(odd->columns[0].column == 1 && odd->columns[0].change == SAMEDIST_CHANGE_HIGHER);
  CHECK(!strcmp(odd->columns[0].change_kind, "location"));
  CHECK(result.columns[1].group == 2 && result.columns[1].distance == result.distance);
  CHECK(result.distance_column == 1 && (result.distance_groups[0] == 2 || result.distance_groups[1] == 2));

  // The same samples as the tables of a frame.
  const char *const names[GROUPS] = {"north", "east", "south", "west"}, *report;
  samedist_table tables[GROUPS];
  const samedist_table *each[GROUPS];
  for (size_t at = 0; at < GROUPS; at++) {
    tables[at] = (samedist_table){.size = sizeof *tables, .source = names[at], .cells = samples[at]};
    each[at] = &tables[at];
  }
  double statistic = result.statistic;
  samedist_frame frame = {.size = sizeof frame};
  SUCCEEDS(samedist_frame_new(each, GROUPS, SAMEDIST_STACKED, NULL, &frame, &error));
  SUCCEEDS(samedist_frame_test(&frame, NULL, NULL, NULL, &result, &error));
  SUCCEEDS(samedist_result_report(&result, &frame, &report, &error));
  CHECK(frame.sample_count == GROUPS && result.statistic == statistic && strstr(report, "south"));
  samedist_frame_free(&frame);

  CHECK(samedist_groups(SAMEDIST_AUTO, samples, 1, NULL, &result, &error) && !strcmp(error.argument, "samples"));
  FAILS(samedist_groups(SAMEDIST_AUTO, NULL, 3, NULL, &result, &error), SAMEDIST_BAD_ARGUMENT, "samples: the pointer is NULL");
  cells[1][5][0] = INFINITY;
  FAILS(samedist_groups(SAMEDIST_ENERGY, samples, GROUPS, NULL, &result, &error), SAMEDIST_BAD_VALUE, "infinite");
  CHECK(error.row == ROWS + 5 && error.column == 0);
  CHECK(result.check == SAMEDIST_CHECK_FAILED && !result.groups && isnan(result.distance));
}

// Y is X in reverse, with a shift that is small beside their spread.
static void pairs_show_a_small_shift(void) {
  uint64_t pairs[2 * ROWS];
  fill_normal(x, ROWS, 2);
  fill_normal(y, ROWS, 3);
  for (size_t row = 0; row < ROWS; row++) {
    y[row] = x[ROWS - 1 - row] + 0.05 + 0.02 * y[row];
    pairs[row] = pairs[2 * ROWS - 1 - row] = row;
  }
  samedist_options options = default_options();
  SUCCEEDS(compare(&options));
  CHECK(!result.rejected && !result.design.pairs && !result.row_weights && result.group_count == 2);
  options.pairs = pairs;
  options.pair_count = COUNT(pairs);
  SUCCEEDS(compare(&options));
  CHECK(result.rejected && result.design.pairs == ROWS);
  options.pair_count--;
  CHECK(compare(&options) && !strcmp(error.argument, "pairs"));
}

// Each kind has the same values in both samples, but a quarter of X is large and three quarters of Y.
static void a_changed_mix_is_allowed_for(void) {
  double kinds[2 * ROWS], weights[2 * ROWS], values[ROWS / 4];
  uint64_t state = 4;
  fill_normal(values, COUNT(values), 4);
  for (size_t row = 0; row < 2 * ROWS; row++) {
    bool in_y = row >= ROWS, large = (uniform(&state) < 0.25) != in_y;
    kinds[row] = large;
    weights[row] = large == in_y ? 1 : 3;
    (in_y ? y : x)[row % ROWS] = 5.0 * large + values[(size_t)(uniform(&state) * ROWS / 4)];
  }
  samedist_options options = default_options();
  options.alpha = 0.001;
  SUCCEEDS(compare(&options));
  CHECK(result.rejected && result.distance > 0.35);

  const char *const labels[] = {"small", "large"};
  const samedist_column kind = {"kind", labels, 2};
  samedist_options given = options;
  given.given = column_of(kinds, COUNT(kinds));
  given.given_columns = &kind;
  given.given_column_count = 1;
  SUCCEEDS(compare(&given));
  CHECK(!result.rejected && result.design.strata == 2 && !result.design.matched && result.row_weights);
  given.given.rows--;
  CHECK(compare(&given) && !strcmp(error.argument, "given"));
  given.given_columns = NULL;
  FAILS(compare(&given), SAMEDIST_BAD_ARGUMENT, "given_columns: the pointer is NULL");

  options.weights = weights;
  options.weight_count = COUNT(weights);
  SUCCEEDS(compare(&options));
  CHECK(!result.rejected && result.design.weighted && result.distance < 0.25);
  for (size_t row = 1; row < ROWS; row++) {
    CHECK(fabs(result.row_weights[row] / result.row_weights[0] - weights[row] / weights[0]) < 1e-5);
  }
  weights[ROWS + 3] = -1;
  CHECK(compare(&options) && !strcmp(error.argument, "weights") && error.row == ROWS + 3);
}

static samedist_status compare_within(const char *tolerance) {
  samedist_setting setting = {"tolerance", tolerance};
  samedist_options options = default_options();
  options.settings = &setting;
  options.setting_count = 1;
  return compare(&options);
}

// Both samples are shuffled whole numbers, and Y's start 80 later: their distance is 0.4.
static void a_tolerance_has_three_answers(void) {
  uint64_t state = 5;
  for (size_t row = 0; row < ROWS; row++) {
    size_t other = (size_t)(uniform(&state) * (double)(row + 1));
    x[row] = x[other];
    x[other] = (double)row;
  }
  for (size_t row = 0; row < ROWS; row++) y[row] = x[ROWS - 1 - row] + 80;
  SUCCEEDS(compare(NULL));
  CHECK(fabs(result.distance - 0.4) < 1e-6 && isnan(result.tolerance) && isnan(result.rows_to_decide));
  CHECK(result.distance_interval[0] < 0.4 && result.distance_interval[1] > 0.4);
  CHECK(result.columns[0].group == SAMEDIST_NONE);

  SUCCEEDS(compare_within("0.8"));
  CHECK(result.within_tolerance == SAMEDIST_TOLERANCE_WITHIN && result.tolerance == 0.8);
  CHECK(result.rejected && result.check == SAMEDIST_CHECK_PASSED);
  SUCCEEDS(compare_within("0.1"));
  CHECK(result.within_tolerance == SAMEDIST_TOLERANCE_BEYOND && result.check == SAMEDIST_CHECK_FAILED);
  SUCCEEDS(compare_within("0.42"));
  CHECK(result.within_tolerance == SAMEDIST_TOLERANCE_UNDECIDED && result.check == SAMEDIST_CHECK_FAILED);
  CHECK(result.rows_to_decide > 2 * ROWS);
  FAILS(compare_within("1"), SAMEDIST_BAD_ARGUMENT, "tolerance");

  samedist_options options = default_options();
  options.alpha = SAMEDIST_ASSERTION_ALPHA;
  SUCCEEDS(samedist_auto(column_of(x, 4), column_of(y, 4), &options, &result, &error));
  CHECK(result.check == SAMEDIST_CHECK_POWERLESS);
}

int main(void) {
  the_odd_group_is_named();
  pairs_show_a_small_shift();
  a_changed_mix_is_allowed_for();
  a_tolerance_has_three_answers();
  samedist_result_free(&result);
}
