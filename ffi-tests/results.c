// Layouts of the input, its awkward values, and the fields of a result.
#include "check.h"

enum { ROWS = 120, COLUMNS = 3, CELLS = ROWS * COLUMNS };
static double x_cells[CELLS], y_cells[CELLS];
static samedist_matrix x, y;
static samedist_result result = {.size = sizeof result}, other = {.size = sizeof other};
static samedist_error error;

// Floats exactly, so that both types hold the same numbers. Column 1 of Y is moved by `shift`.
static void draw(float shift) {
  fill_normal(x_cells, CELLS, 1);
  fill_normal(y_cells, CELLS, 2);
  for (size_t at = 0; at < CELLS; at++) {
    x_cells[at] = (float)x_cells[at];
    y_cells[at] = (float)y_cells[at] + (at % COLUMNS == 1 ? shift : 0);
  }
  x = samedist_row_major(x_cells, ROWS, COLUMNS);
  y = samedist_row_major(y_cells, ROWS, COLUMNS);
}

static void layouts_agree(uint32_t method) {
  double by_column[CELLS], backwards[2 * CELLS];
  float narrow[CELLS];
  draw(0);
  for (size_t at = 0; at < CELLS; at++) {
    by_column[at % COLUMNS * ROWS + at / COLUMNS] = backwards[2 * (CELLS - 1 - at)] = x_cells[at];
    backwards[2 * at + 1] = INFINITY;
    narrow[at] = (float)x_cells[at];
  }
  const samedist_matrix layouts[] = {
      samedist_column_major(by_column, ROWS, COLUMNS),
      samedist_row_major_f32(narrow, ROWS, COLUMNS),
      {&backwards[2 * (CELLS - 1)], ROWS, COLUMNS, -2 * COLUMNS, -2, SAMEDIST_F64},
  };
  SUCCEEDS(run(method, x, y, NULL, &result, &error));
  for (size_t at = 0; at < COUNT(layouts); at++) {
    SUCCEEDS(run(method, layouts[at], y, NULL, &other, &error));
    CHECK(other.statistic == result.statistic && other.p_value == result.p_value);
  }
  uint32_t named;
  SUCCEEDS(samedist_choose_method(question_of(method), result.method_name, NULL, &named, &error));
  CHECK(named == method && result.method == method && *result.title && *result.instruction_set);
  CHECK(result.row_witness && result.row_tested && result.rows[0] == ROWS);
  CHECK(result.rejected == (result.p_value <= result.alpha) && result.p_floor <= result.p_value);
}

static void bad_cells_are_placed(uint32_t method) {
  draw(0);
  y_cells[7 * COLUMNS + 2] = -INFINITY;
  FAILS(run(method, x, y, NULL, &result, &error), SAMEDIST_BAD_VALUE, ", row 7, column 2: ");
  CHECK(!strcmp(error.argument, takes_a_model(method) ? "scores" : "y"));
  CHECK(error.row == 7 && error.column == 2);
  error.first_index = 1;
  FAILS(run(method, x, y, NULL, &result, &error), SAMEDIST_BAD_VALUE, ", row 8, column 3: ");
  CHECK(error.row == 8 && error.column == 3);
  error.first_index = 0;

  draw(0);
  x_cells[4] = NAN;
  if (takes_a_model(method)) {
    FAILS(run(method, x, y, NULL, &result, &error), SAMEDIST_BAD_VALUE, "sample, row 1, column 1");
  } else {
    SUCCEEDS(run(method, x, y, NULL, &result, &error));
    CHECK(result.columns[1].missing == 1 && !*error.message && error.row == SAMEDIST_NONE);
  }
}

static void the_default_test_names_the_column(void) {
  draw(1.5);
  SUCCEEDS(samedist_auto(x, y, NULL, &result, &error));
  const samedist_column_report *moved = &result.columns[1];
  CHECK(result.rejected && !strcmp(result.verdict, "the samples differ"));
  CHECK(moved->p_value <= 0.05 && moved->change == SAMEDIST_CHANGE_HIGHER);
  CHECK(!strcmp(moved->change_kind, "location") && !strcmp(moved->change_text, "higher in Y"));
  CHECK(result.part_count > 1 && result.parts[0].p_value <= 0.05 && *result.parts[0].description);
}

static void copies_are_observed_and_count_once(void) {
  draw(0);
  memcpy(x_cells + CELLS / 2, x_cells, sizeof x_cells / 2);
  SUCCEEDS(samedist_energy(x, y, NULL, &result, &error));
  CHECK(result.observation_count == 1 && !strcmp(result.observations[0].kind, "repeats"));
  CHECK(result.observations[0].column == SAMEDIST_NONE && strstr(result.observations[0].text, "of X"));
  CHECK(result.effective_rows[0] < 0.7 * ROWS && result.effective_rows[1] == ROWS);
  CHECK(result.note_count == 1 && result.notes[0].kind == SAMEDIST_NOTE_APPROXIMATE);
}

static void the_classifier_reports_its_training(void) {
  size_t rows[5], count, tested = 0;
  draw(2);
  SUCCEEDS(samedist_logit(x, y, NULL, &result, &error));
  CHECK(result.at_floor && result.p_value == 0.001 && result.null_count == 999);
  CHECK(result.statistic > result.threshold && isnan(result.bandwidth) && !result.surface);
  CHECK(result.auc_interval[0] < result.auc && result.auc < result.auc_interval[1]);
  CHECK(result.total_variation > 0.2 && result.block_length == SAMEDIST_NONE);
  CHECK(result.loss_by_epoch[result.epoch_count - 1] < result.loss_by_epoch[0]);
  for (size_t row = 0; row < 2 * ROWS; row++) tested += result.row_tested[row];
  CHECK(tested == ROWS);
  SUCCEEDS(samedist_result_telling_rows(&result, 1, rows, COUNT(rows), &count, &error));
  CHECK(count == COUNT(rows));
  for (size_t row = 0; row < ROWS; row++) {
    CHECK(result.row_witness[ROWS + rows[0]] <= result.row_witness[ROWS + row]);
  }
}

static void a_witness_outlives_its_result(void) {
  double expected[ROWS], values[ROWS], scores[ROWS];
  size_t length;
  samedist_witness *loaded;
  draw(2);
  SUCCEEDS(samedist_logit(x, y, NULL, &result, &error));
  memcpy(expected, result.row_witness, sizeof expected);
  SUCCEEDS(samedist_witness_save(result.witness, NULL, 0, &length, &error));
  char *room = malloc(length + 1), *bytes = room + 1;
  SUCCEEDS(samedist_witness_save(result.witness, bytes, length, &length, &error));
  samedist_result_free(&result);

  SUCCEEDS(samedist_witness_load(bytes, length, &loaded, &error));
  SUCCEEDS(samedist_witness_evaluate(loaded, x, values, scores, &error));
  for (size_t row = 0; row < ROWS; row++) {
    CHECK(fabs(values[row] - expected[row]) < 1e-4 && isnan(scores[row]));
  }
  samedist_witness_free(loaded);
  CHECK(samedist_witness_load(bytes, length - 8, &loaded, &error) == SAMEDIST_TRUNCATED);
  bytes[length / 2] ^= 1;
  CHECK(samedist_witness_load(bytes, length, &loaded, &error) == SAMEDIST_CORRUPT);
  free(room);
}

static void a_location_can_feed_the_next_test(void) {
  samedist_options options = default_options();
  double value, score;
  draw(2);
  SUCCEEDS(samedist_ume(x, y, NULL, &result, &error));
  samedist_location best = result.locations[0];
  CHECK(best.meaning == (best.point[1] > 1 ? SAMEDIST_MEANING_MORE_Y : SAMEDIST_MEANING_MORE_X));
  CHECK(best.column == SAMEDIST_NONE && strstr(best.meaning_text, "more"));
  options.locations = samedist_row_major(best.point, 1, COLUMNS);
  SUCCEEDS(samedist_witness_evaluate(result.surface, options.locations, &value, &score, &error));
  CHECK(value * best.witness > 0 && score > 10);

  options.bandwidth = result.bandwidth;
  options.null = SAMEDIST_NULL_ASYMPTOTIC;
  SUCCEEDS(samedist_me(x, y, &options, &result, &error));
  CHECK(result.location_count == 1 && !result.null_distribution && !result.null_count);
  CHECK(result.note_count == 1 && result.notes[0].kind == SAMEDIST_NOTE_ASYMPTOTIC);
}

static void columns_are_reported(void) {
  const char *kinds[] = {"only in X", "shared", "only in Y", "unused"};
  const samedist_column columns[] = {{"kind", kinds, 4}, {NULL, NULL, 0}, {"fixed", NULL, 0}};
  samedist_options options = default_options();
  draw(0);
  for (size_t row = 0; row < ROWS; row++) {
    x_cells[row * COLUMNS] = (double)(row % 2);
    y_cells[row * COLUMNS] = (double)(row % 2 + 1);
    x_cells[row * COLUMNS + 2] = y_cells[row * COLUMNS + 2] = 7;
  }
  options.columns = columns;
  options.column_count = COUNT(columns);
  SUCCEEDS(samedist_energy(x, y, &options, &result, &error));
  CHECK(result.rejected && result.column_count == COLUMNS && isnan(result.columns[0].p_value));
  CHECK(result.columns[0].reading == SAMEDIST_READING_CATEGORICAL && result.columns[0].levels == 3);
  CHECK(result.columns[1].reading == SAMEDIST_READING_NUMERIC);
  CHECK(!strcmp(result.columns[2].reading_text, "constant"));
  x_cells[COLUMNS] = 4;
  FAILS(samedist_energy(x, y, &options, &result, &error), SAMEDIST_BAD_VALUE, "x, row 1, column 0");
}

// Single precision could not tell these numbers apart.
static void doubles_keep_their_precision(void) {
  draw(0.25);
  SUCCEEDS(samedist_energy(x, y, NULL, &result, &error));
  for (size_t at = 0; at < CELLS; at++) x_cells[at] += 1e9, y_cells[at] += 1e9;
  SUCCEEDS(samedist_energy(x, y, NULL, &other, &error));
  CHECK(other.p_value == result.p_value);
}

static void a_gaussian_has_its_textbook_score(void) {
  const double mean[] = {1, 2, 3}, covariance[] = {2, 0, 0, 0, 4, 0, 0, 0, 0.5};
  double scores[CELLS];
  draw(0);
  SUCCEEDS(samedist_gaussian_scores(x, samedist_row_major(mean, COLUMNS, 1),
                                    samedist_row_major(covariance, 3, 3), scores, &error));
  for (size_t at = 0; at < CELLS; at++) {
    size_t column = at % COLUMNS;
    CHECK(fabs(scores[at] - (mean[column] - x_cells[at]) / covariance[4 * column]) < 1e-12);
  }
}

int main(void) {
  for (uint32_t method = 0; method < METHODS; method++) {
    CONTEXT("method %u", method);
    layouts_agree(method);
    bad_cells_are_placed(method);
  }
  *context = 0;
  copies_are_observed_and_count_once();
  the_classifier_reports_its_training();
  a_witness_outlives_its_result();
  a_location_can_feed_the_next_test();
  columns_are_reported();
  doubles_keep_their_precision();
  a_gaussian_has_its_textbook_score();
  the_default_test_names_the_column();
  samedist_result_free(&result);
  samedist_result_free(&other);
}
