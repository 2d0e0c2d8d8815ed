// Walks every list that the library hands over, by plain indexing. Built with released/samedist.h,
// it fails if an item is not where that header puts it, so it may use only what that header has.
#include "check.h"

enum { ROWS = 80, COLUMNS = 4, CELLS = ROWS * COLUMNS };
enum { KIND, LEVEL, FIXED, GAPPY };
static const char *const kinds[] = {"nut", "bolt", "washer"};
static const samedist_column columns[] = {
    {"kind", kinds, 3}, {"level", NULL, 0}, {"fixed", NULL, 0}, {"gappy", NULL, 0}};

static double x_cells[CELLS], y_cells[CELLS];
static samedist_matrix x, y;
static samedist_error error;
static samedist_options *options;
static samedist_result *result;

// Bytes after each struct that may grow, which the library must leave alone. Valgrind cannot watch
// them: version 3.19 gets a vector comparison with NaN wrong, and so miscounts missing cells.
static const char fence[64] = "The library may neither overwrite this nor read it as fields.";

static void *fenced(size_t size) {
  char *room = malloc(size + sizeof fence);
  CHECK(room);
  memcpy(room + size, fence, sizeof fence);
  return room;
}

static void free_fenced(void *room, size_t size) {
  CHECK(!memcmp((char *)room + size, fence, sizeof fence));
  free(room);
}

static bool same(const char *text, const char *expected) { return text && !strcmp(text, expected); }

// In Y, `level` is higher, and half of `gappy` is missing.
static void draw(void) {
  uint64_t state = 3;
  fill_normal(x_cells, CELLS, 1);
  fill_normal(y_cells, CELLS, 2);
  for (size_t row = 0; row < ROWS; row++) {
    double *of_x = &x_cells[row * COLUMNS], *of_y = &y_cells[row * COLUMNS];
    of_x[KIND] = of_y[KIND] = floor(3 * uniform(&state));
    of_x[FIXED] = of_y[FIXED] = 7;
    of_y[LEVEL] += 3;
    if (row % 2) of_y[GAPPY] = NAN;
  }
  x = samedist_row_major(x_cells, ROWS, COLUMNS);
  y = samedist_row_major(y_cells, ROWS, COLUMNS);
}

static void start_options(void) {
  CHECK(samedist_options_init(options, sizeof *options) == SAMEDIST_OK);
  options->columns = columns;
  options->column_count = COLUMNS;
  options->block_length = 1;
  options->resamples = 99;
}

static void walk_columns(void) {
  const struct {
    samedist_reading reading;
    samedist_change change;
    size_t levels, missing;
    const char *reading_text, *change_kind, *change_text;
  } expected[COLUMNS] = {
      {SAMEDIST_READING_CATEGORICAL, SAMEDIST_CHANGE_NONE, 3, 0, "categorical", "", ""},
      {SAMEDIST_READING_NUMERIC, SAMEDIST_CHANGE_HIGHER, 0, 0, "numeric", "location", "higher in Y"},
      {SAMEDIST_READING_CONSTANT, SAMEDIST_CHANGE_NONE, 0, 0, "constant", "", ""},
      {SAMEDIST_READING_NUMERIC, SAMEDIST_CHANGE_MORE_MISSING, 0, ROWS / 2, "numeric",
       "missingness", "missing more often in Y"},
  };
  CHECK(result->column_count == COLUMNS);
  for (size_t at = 0; at < COLUMNS; at++) {
    const samedist_column_report *column = &result->columns[at];
    CONTEXT("column %zu", at);
    CHECK(column->reading == expected[at].reading && column->change == expected[at].change);
    CHECK(column->levels == expected[at].levels && column->missing == expected[at].missing);
    CHECK((column->p_value <= result->alpha) == (column->change != SAMEDIST_CHANGE_NONE));
    CHECK(same(column->reading_text, expected[at].reading_text));
    CHECK(same(column->change_kind, expected[at].change_kind));
    CHECK(same(column->change_text, expected[at].change_text));
  }
}

static void walk_parts(void) {
  const char *const expected[][2] = {{"location", "the levels of single columns"},
                                     {"pairs", "correlations between two columns"},
                                     {"classifier", "a classifier on held-out rows"}};
  size_t found = 0;
  for (size_t at = 0; at < result->part_count; at++) {
    const samedist_part *part = &result->parts[at];
    CONTEXT("part %zu", at);
    CHECK(isnan(part->p_value) || (part->p_value >= result->p_floor && part->p_value <= 1));
    CHECK(*part->name && *part->description);
    for (size_t known = 0; known < COUNT(expected); known++) {
      if (!same(part->name, expected[known][0])) continue;
      CHECK(same(part->description, expected[known][1]));
      found++;
    }
    // There are too few rows for the classifier.
    if (same(part->name, "classifier")) CHECK(isnan(part->p_value));
  }
  CHECK(found == COUNT(expected) && result->parts[0].p_value <= result->alpha);
}

static void walk_locations(void) {
  const double points[][COLUMNS] = {{0, -1, 7, 0}, {1, 4, 7, 0}, {2, 0, 7, 0.5}};
  start_options();
  options->locations = samedist_row_major(points[0], COUNT(points), COLUMNS);
  options->bandwidth = 1;
  SUCCEEDS(samedist_ume(x, y, options, result, &error));
  CHECK(result->location_count == COUNT(points));
  unsigned seen = 0;
  for (size_t at = 0; at < result->location_count; at++) {
    const samedist_location *location = &result->locations[at];
    CONTEXT("location %zu", at);
    size_t kind = (size_t)location->point[KIND];
    CHECK(kind < COUNT(points) && fabs(location->point[LEVEL] - points[kind][LEVEL]) < 1e-4);
    seen |= 1u << kind;
    bool more_x = points[kind][LEVEL] < 1;
    CHECK((location->witness > 0) == more_x && location->column == SAMEDIST_NONE);
    CHECK(location->meaning == (more_x ? SAMEDIST_MEANING_MORE_X : SAMEDIST_MEANING_MORE_Y));
    CHECK(same(location->meaning_text, more_x ? "more X here" : "more Y here"));
    CHECK(location->score > 1 && (!at || location->score <= location[-1].score));
  }
  CHECK(seen == 7);
}

static void walk_notes(void) {
  const struct {
    samedist_note_kind kind;
    const char *words;
  } expected[] = {{SAMEDIST_NOTE_ASYMPTOTIC, "asymptotic"},
                  {SAMEDIST_NOTE_MODEL_TAKEN_AS_FIXED, "not fitted to these rows"},
                  {SAMEDIST_NOTE_TAKEN_AS_SORTED, "look sorted"}};
  double sorted[ROWS], scores[ROWS];
  fill_normal(sorted, ROWS, 4);
  for (size_t at = 0; at < ROWS; at++) {
    for (size_t later = at + 1; later < ROWS; later++) {
      double least = fmin(sorted[at], sorted[later]), most = fmax(sorted[at], sorted[later]);
      sorted[at] = least, sorted[later] = most;
    }
    scores[at] = -sorted[at];
  }
  CHECK(samedist_options_init(options, sizeof *options) == SAMEDIST_OK);
  options->null = SAMEDIST_NULL_ASYMPTOTIC;
  SUCCEEDS(samedist_lks(samedist_row_major(sorted, ROWS, 1), samedist_row_major(scores, ROWS, 1),
                        options, result, &error));
  CHECK(result->note_count == COUNT(expected));
  for (size_t known = 0; known < COUNT(expected); known++) {
    size_t at = 0;
    CONTEXT("the note that says %s", expected[known].words);
    while (at < result->note_count && result->notes[at].kind != expected[known].kind) at++;
    CHECK(at < result->note_count && strstr(result->notes[at].text, expected[known].words));
  }
}

// A monitor's labels, and the columns that moved.
static void walk_a_monitor(void) {
  enum { REFERENCE = 600, WIDTH = 2 };
  static double reference[REFERENCE * WIDTH];
  const samedist_column sensors[WIDTH] = {{"heat", NULL, 0}, {"load", NULL, 0}};
  samedist_calibration *calibration = fenced(sizeof *calibration);
  samedist_saved saved;
  fill_normal(reference, COUNT(reference), 5);
  CHECK(samedist_calibration_init(calibration, sizeof *calibration) == SAMEDIST_OK);
  calibration->run_length = 100;
  calibration->columns = sensors;
  calibration->column_count = WIDTH;
  SUCCEEDS(samedist_calibrate(samedist_row_major(reference, REFERENCE, WIDTH), calibration, &saved,
                              &error));

  samedist_label labels[WIDTH];
  size_t count;
  SUCCEEDS(samedist_saved_labels(saved.bytes, saved.length, labels, WIDTH, &count, &error));
  CHECK(count == WIDTH);
  for (size_t at = 0; at < WIDTH; at++) {
    CHECK(labels[at].column == at && labels[at].level == SAMEDIST_NONE && labels[at].length == 4);
    CHECK(!memcmp(labels[at].text, sensors[at].name, 4));
  }

  samedist_monitor_model model;
  samedist_monitor monitor;
  samedist_moved moved[WIDTH];
  SUCCEEDS(samedist_monitor_model_open(&model, saved.bytes, saved.length, &error));
  float *state = malloc(model.state_size);
  SUCCEEDS(samedist_monitor_start(&monitor, &model, state, model.state_size, &error));
  for (size_t row = 0; row < 50; row++) {
    const double *usual = &reference[row * WIDTH];
    const float cells[WIDTH] = {(float)usual[0] + 8, (float)usual[1] - 8};
    SUCCEEDS(samedist_monitor_update(&monitor, cells, WIDTH, &error));
  }
  SUCCEEDS(samedist_monitor_moved(&monitor, moved, WIDTH, &count, &error));
  CHECK(monitor.changed && model.run_length == 100 && count == WIDTH);
  CHECK(moved[0].column == 0 && moved[0].movement == SAMEDIST_MOVED_HIGHER);
  CHECK(moved[1].column == 1 && moved[1].movement == SAMEDIST_MOVED_LOWER);
  CHECK(same(moved[0].text, "higher") && same(moved[1].text, "lower"));
  free(state);
  samedist_saved_free(&saved);
  free_fenced(calibration, sizeof *calibration);
}

int main(void) {
  options = fenced(sizeof *options);
  result = fenced(sizeof *result);
  CHECK(samedist_result_init(result, sizeof *result) == SAMEDIST_OK);
  draw();
  start_options();
  SUCCEEDS(samedist_auto(x, y, options, result, &error));
  walk_columns();
  walk_parts();
  walk_locations();
  walk_notes();
  *context = 0;
  walk_a_monitor();
  samedist_result_free(result);
  free_fenced(result, sizeof *result);
  free_fenced(options, sizeof *options);
}
