// The monitor and its calibrator.
#include "check.h"

// The second column is the first plus a little noise, and the third has a cycle of PERIOD rows.
enum { WIDTH = 3, REFERENCE = 2000, STREAM = 1000, PERIOD = 50, RUN_LENGTH = 1000000 };
static const samedist_course course = {WIDTH, REFERENCE, 500, RUN_LENGTH};

static samedist_error error;
static double reference[REFERENCE][WIDTH], stream[STREAM][WIDTH];
static samedist_saved saved;
static samedist_monitor_model model;
static samedist_monitor monitor;
static float state[4096];

// Whole numbers, so that every type of row holds them exactly.
static void draw(double (*rows)[WIDTH], size_t count, uint64_t seed) {
  fill_normal(*rows, count * WIDTH, seed);
  for (size_t row = 0; row < count; row++) {
    double *cells = rows[row], phase = 6.283185307179586 * (double)row / PERIOD;
    cells[0] = round(1000 + 100 * cells[0]);
    cells[1] = round(cells[0] + 30 * cells[1]);
    cells[2] = round(1000 * sin(phase) + 100 * cells[2]);
  }
}

static void calibrate(samedist_saved *made) {
  samedist_calibration options;
  CHECK(samedist_calibration_init(&options, sizeof options) == SAMEDIST_OK);
  options.run_length = course.run_length;
  options.kept_rows = course.kept_rows;
  SUCCEEDS(samedist_calibrate(samedist_row_major(*reference, REFERENCE, WIDTH), &options, made,
                              &error));
  SUCCEEDS(samedist_monitor_model_open(&model, made->bytes, made->length, &error));
}

static void restart(void) {
  draw(stream, STREAM, 2);
  SUCCEEDS(samedist_monitor_start(&monitor, &model, state, sizeof state, &error));
}

static void shift(size_t column, size_t first, size_t end, double by) {
  for (size_t row = first; row < end; row++) stream[row][column] += by;
}

// Goes on through the stream's first `end` rows, as far as `until` does.
static void go(samedist_status until(samedist_monitor *, samedist_matrix, double *, size_t *,
                                     samedist_error *),
               size_t end) {
  size_t done = (size_t)monitor.rows, taken;
  samedist_matrix rows = samedist_row_major(stream[done], end - done, WIDTH);
  SUCCEEDS(until(&monitor, rows, NULL, &taken, &error));
  CHECK(monitor.rows == done + taken);
}

enum { I16, I32, F32, F64, TYPES };
#define AS(type, row) (const type[]){(type)(row)[0], (type)(row)[1], (type)(row)[2]}, WIDTH, &error

static samedist_status add(samedist_calibrator *calibrator, int type, const double *row) {
  return type == I16   ? samedist_calibrator_add_i16(calibrator, AS(int16_t, row))
         : type == I32 ? samedist_calibrator_add_i32(calibrator, AS(int32_t, row))
         : type == F32 ? samedist_calibrator_add(calibrator, AS(float, row))
                       : samedist_calibrator_add_f64(calibrator, AS(double, row));
}

static samedist_status update(int type, const double *row) {
  return type == I16   ? samedist_monitor_update_i16(&monitor, AS(int16_t, row))
         : type == I32 ? samedist_monitor_update_i32(&monitor, AS(int32_t, row))
         : type == F32 ? samedist_monitor_update(&monitor, AS(float, row))
                       : samedist_monitor_update_f64(&monitor, AS(double, row));
}

static void a_calibrator_makes_the_same_model(int type) {
  samedist_calibrator calibrator;
  const void *bytes;
  size_t size, length;
  SUCCEEDS(samedist_calibrator_memory_size(&course, &size, &error));
  uint64_t *memory = malloc(size);
  FAILS(samedist_calibrator_start(&calibrator, &course, memory, size - 1, &error),
        SAMEDIST_BUFFER_TOO_SMALL, "memory");
  FAILS(add(&calibrator, type, *reference), SAMEDIST_BAD_ARGUMENT, "not opened or started");
  SUCCEEDS(samedist_calibrator_start(&calibrator, &course, memory, size, &error));
  for (size_t row = 0; row < REFERENCE; row++) {
    FAILS(samedist_calibrator_finish(&calibrator, &bytes, &length, &error), SAMEDIST_TOO_FEW_ROWS,
          "of its 2000 rows");
    FAILS(add(&calibrator, F64, (const double[]){0, INFINITY, 0}), SAMEDIST_BAD_VALUE, "column 1");
    CHECK(!bytes && calibrator.rows_left == REFERENCE - row);
    SUCCEEDS(add(&calibrator, type, reference[row]));
  }
  FAILS(add(&calibrator, type, *reference), SAMEDIST_BAD_SHAPE, "all 2000 rows");
  SUCCEEDS(samedist_calibrator_finish(&calibrator, &bytes, &length, &error));
  CHECK(length == saved.length && !memcmp(bytes, saved.bytes, length));
  FAILS(samedist_calibrator_finish(&calibrator, &bytes, &length, &error), SAMEDIST_BAD_ARGUMENT,
        "calibrator");
  free(memory);
}

static void rows_of_any_type_score_as_a_matrix_does(int type) {
  double scores[STREAM];
  size_t taken;
  restart();
  shift(2, 100, STREAM, -3000);
  SUCCEEDS(samedist_monitor_until_alarm(&monitor, samedist_row_major(*stream, STREAM, WIDTH),
                                        scores, &taken, &error));
  CHECK(monitor.alarm && taken > 100);
  SUCCEEDS(samedist_monitor_start(&monitor, &model, state, sizeof state, &error));
  for (size_t row = 0; row < taken; row++) {
    SUCCEEDS(update(type, stream[row]));
    CHECK(monitor.score == scores[row] && monitor.alarm == (row + 1 == taken));
  }
}

static void the_model_says_what_it_learned(void) {
  samedist_learned first, third;
  size_t columns[WIDTH], count, size;
  SUCCEEDS(samedist_monitor_model_learned(&model, 0, &first, sizeof first, &error));
  SUCCEEDS(samedist_monitor_model_learned(&model, 2, &third, sizeof third, &error));
  CHECK(first.behaviour == SAMEDIST_LEARNED_STEADY && !first.outgrows_float && first.cycle == 0);
  CHECK(fabs(first.centre - 1000) < 20 && fabs(first.spread - 100) < 20);
  CHECK(fabs(third.cycle - PERIOD) < 1 && fabs(third.noise - 100) < 30 && third.missing == 0);
  FAILS(samedist_monitor_model_learned(&model, WIDTH, &first, sizeof first, &error),
        SAMEDIST_BAD_ARGUMENT, "column: must be less than 3");
  SUCCEEDS(samedist_monitor_model_follows(&model, 1, columns, WIDTH, &count, &error));
  CHECK(count == 1 && columns[0] == 0);

  SUCCEEDS(samedist_monitor_model_describe(&model, NULL, 0, &size, &error));
  char *text = malloc(size);
  FAILS(samedist_monitor_model_describe(&model, text, size - 1, &size, &error),
        SAMEDIST_BUFFER_TOO_SMALL, "text");
  SUCCEEDS(samedist_monitor_model_describe(&model, text, size, &size, &error));
  CHECK(strlen(text) + 1 == size && strstr(text, "goes with column 1\ncolumn 3: "));
  free(text);
}

static void a_second_alarm_says_what_is_new(void) {
  samedist_moved moved[WIDTH];
  size_t count;
  restart();
  shift(2, 100, STREAM, 3000);
  shift(0, 300, STREAM, NAN);
  go(samedist_monitor_until_alarm, STREAM);
  CHECK(monitor.alarm && monitor.rows == 105);
  go(samedist_monitor_until_alarm, STREAM);
  CHECK(monitor.alarm && monitor.rows > 300);
  SUCCEEDS(samedist_monitor_moved(&monitor, moved, WIDTH, &count, &error));
  CHECK(count == 2 && moved[1].column == 2 && moved[1].movement == SAMEDIST_MOVED_HIGHER);
  SUCCEEDS(samedist_monitor_newly_moved(&monitor, moved, WIDTH, &count, &error));
  CHECK(count == 1 && moved[0].column == 0 && moved[0].movement == SAMEDIST_MOVED_DEAD);
}

static void only_until_event_stops_at_a_recovery(void) {
  size_t columns[WIDTH], count;
  for (int events = 0; events < 2; events++) {
    restart();
    shift(2, 100, 200, 3000);
    go(samedist_monitor_until_event, STREAM);
    CHECK(monitor.alarm && monitor.changed && !monitor.recovered);
    go(events ? samedist_monitor_until_event : samedist_monitor_until_alarm, STREAM);
    CHECK(!monitor.alarm && !monitor.changed && monitor.recovered == events);
    CHECK(events ? monitor.rows > 200 && monitor.rows < STREAM : monitor.rows == STREAM);
  }
  SUCCEEDS(samedist_monitor_recovered(&monitor, columns, WIDTH, &count, &error));
  CHECK(count == 1 && columns[0] == 2);
}

static void an_accepted_change_is_normal(void) {
  restart();
  for (size_t column = 0; column < WIDTH; column++) shift(column, 100, 500, 3000);
  go(samedist_monitor_until_alarm, STREAM);
  SUCCEEDS(samedist_monitor_accept(&monitor, &error));
  CHECK(!monitor.alarm && !monitor.changed);
  go(samedist_monitor_until_event, STREAM);
  CHECK(monitor.alarm && monitor.rows > 500);
}

static void finishing_raises_the_alarm_that_waits(void) {
  restart();
  shift(2, 100, STREAM, 3000);
  go(samedist_monitor_until_alarm, 102);
  CHECK(!monitor.alarm);
  SUCCEEDS(samedist_monitor_finish(&monitor, &error));
  CHECK(monitor.alarm && monitor.changed && monitor.rows == 102);
  SUCCEEDS(samedist_monitor_finish(&monitor, &error));
  CHECK(!monitor.alarm);
}

static void floats_are_refused_for_a_column_that_outgrows_them(void) {
  samedist_saved large;
  samedist_learned learned;
  size_t taken;
  for (size_t row = 0; row < REFERENCE; row++) reference[row][2] += 2e9;
  calibrate(&large);
  SUCCEEDS(samedist_monitor_model_learned(&model, 2, &learned, sizeof learned, &error));
  CHECK(learned.outgrows_float);
  restart();
  FAILS(update(F32, *reference), SAMEDIST_BAD_VALUE, "column 2");
  samedist_matrix floats = samedist_row_major_f32((const float[]){1000, 1000, 2e9f}, 1, WIDTH);
  FAILS(samedist_monitor_until_alarm(&monitor, floats, NULL, &taken, &error), SAMEDIST_BAD_VALUE,
        "rows, row 0, column 2");
  SUCCEEDS(update(I32, *reference));
  CHECK(monitor.rows == 1);
  samedist_saved_free(&large);
}

int main(void) {
  draw(reference, REFERENCE, 1);
  calibrate(&saved);
  for (int type = 0; type < TYPES; type++) {
    CONTEXT("rows of type %d", type);
    a_calibrator_makes_the_same_model(type);
    rows_of_any_type_score_as_a_matrix_does(type);
  }
  *context = 0;
  the_model_says_what_it_learned();
  a_second_alarm_says_what_is_new();
  only_until_event_stops_at_a_recovery();
  an_accepted_change_is_normal();
  finishing_raises_the_alarm_that_waits();
  floats_are_refused_for_a_column_that_outgrows_them();
  samedist_saved_free(&saved);
}
