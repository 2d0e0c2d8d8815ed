// The monitor. R holds its model and its state as bytes, so each call opens them afresh.
#include "bridge.h"
#include <string.h>

// Rows in one call, after which R can look for Ctrl-C.
enum { BATCH = 4096 };

static SEXP copy_saved(void *held) {
  const samedist_saved *saved = held;
  SEXP bytes = Rf_allocVector(RAWSXP, (R_xlen_t)saved->length);
  memcpy(RAW(bytes), saved->bytes, saved->length);
  return bytes;
}

static void free_saved(void *saved) { samedist_saved_free(saved); }

SEXP calibrate(SEXP pointer, SEXP given) {
  samedist_error error = NEW_ERROR;
  const samedist_frame *frame = frame_at(pointer);
  samedist_saved saved;
  samedist_calibration options;
  samedist_calibration_init(&options, sizeof options);
  options.settings = as_settings(element(given, "settings"), &options.setting_count);
  listener heard = {element(given, "progress"), PROTECT(R_MakeUnwindCont()), false};
  options.progress = hear_progress;
  options.progress_context = &heard;

  samedist_status status = samedist_frame_calibrate(frame, &options, &saved, &error);
  resume(&heard);
  UNPROTECT(1);
  if (status) return failure(status, &error);
  return R_ExecWithCleanup(copy_saved, &saved, free_saved, &saved);
}

static samedist_status open_model(samedist_monitor_model *model, SEXP bytes,
                                  samedist_error *error) {
  return samedist_monitor_model_open(model, RAW_RO(bytes), (size_t)XLENGTH(bytes), error);
}

// What was learned of each column, as one text.
SEXP describe_monitor(SEXP bytes) {
  samedist_error error = NEW_ERROR;
  samedist_monitor_model model;
  size_t size = 0;
  samedist_status status = open_model(&model, bytes, &error);
  if (!status) status = samedist_monitor_model_describe(&model, NULL, 0, &size, &error);
  if (status) return failure(status, &error);
  char *text = R_alloc(size, 1);
  status = samedist_monitor_model_describe(&model, text, size, &size, &error);
  return status ? failure(status, &error) : Rf_ScalarString(Rf_mkCharCE(text, CE_UTF8));
}

// A monitor during one call, with the scores of the rows that it took.
typedef struct {
  samedist_monitor_model model;
  samedist_monitor monitor;
  double *scores;
  size_t taken;
  samedist_error error;
} running;

// `state` may be NULL.
static samedist_status reopen(running *run, SEXP bytes, SEXP state) {
  *run = (running){.error = NEW_ERROR};
  samedist_status status = open_model(&run->model, bytes, &run->error);
  if (status) return status;
  size_t size = run->model.state_size;
  float *room = (float *)R_alloc(size, 1);
  status = samedist_monitor_start(&run->monitor, &run->model, room, size, &run->error);
  if (status || Rf_isNull(state)) return status;
  size = (size_t)XLENGTH(state);
  return samedist_monitor_restore(&run->monitor, RAW_RO(state), size, &run->error);
}

// How the monitor stands after a call that ended with `status`.
static SEXP standing(running *run, samedist_status status) {
  samedist_error *error = &run->error;
  if (status) return failure(status, error);
  const samedist_monitor *monitor = &run->monitor;
  const size_t columns = run->model.columns, saved_size = run->model.saved_state_size;
  samedist_moved *moved = (samedist_moved *)R_alloc(columns, sizeof *moved);
  samedist_moved *newly = (samedist_moved *)R_alloc(columns, sizeof *newly);
  size_t *recovered = (size_t *)R_alloc(columns, sizeof *recovered);
  size_t moved_count = 0, new_count = 0, recovered_count = 0;
  status = samedist_monitor_moved(monitor, moved, columns, &moved_count, error);
  if (!status) status = samedist_monitor_newly_moved(monitor, newly, columns, &new_count, error);
  if (!status && monitor->recovered) {
    status = samedist_monitor_recovered(monitor, recovered, columns, &recovered_count, error);
  }
  if (status) return failure(status, error);

  record held = new_record(16), *list = &held;
  PROTECT(list->values);
  put(list, "scores", doubles(run->scores, run->taken));
  put(list, "alarm", Rf_ScalarLogical(monitor->alarm));
  put(list, "changed", Rf_ScalarLogical(monitor->changed));
  NUMBERS("rows", 1, (double)monitor->rows);
  NUMBERS("score", 1, monitor->score);
  NUMBERS("threshold", 1, run->model.threshold);
  NUMBERS("run_length", 1, (double)run->model.run_length);
  NUMBERS("moved_column", moved_count, (double)moved[at].column + 1);
  NUMBERS("moved_size", moved_count, moved[at].size);
  TEXTS("moved_text", moved_count, moved[at].text);
  NUMBERS("new_column", new_count, (double)newly[at].column + 1);
  NUMBERS("recovered_column", recovered_count, (double)recovered[at] + 1);
  SEXP saved = put(list, "state", Rf_allocVector(RAWSXP, (R_xlen_t)saved_size));
  status = samedist_monitor_save(monitor, RAW(saved), saved_size, error);
  SEXP whole = status ? failure(status, error) : finish(list);
  UNPROTECT(1);
  return whole;
}

// Takes a batch of the rows after the first `skipped`, and stops at an alarm or a recovery.
SEXP watch(SEXP bytes, SEXP state, SEXP table, SEXP skipped) {
  samedist_matrix rows = as_matrix(table);
  size_t first = (size_t)Rf_asReal(skipped);
  rows.data = (const double *)rows.data + first;
  rows.rows = rows.rows - first < BATCH ? rows.rows - first : BATCH;

  running run;
  samedist_status status = reopen(&run, bytes, state);
  if (!status) {
    run.scores = (double *)R_alloc(BATCH, sizeof *run.scores);
    status = samedist_monitor_until_event(&run.monitor, rows, run.scores, &run.taken, &run.error);
  }
  return standing(&run, status);
}

SEXP end_stream(SEXP bytes, SEXP state) {
  running run;
  samedist_status status = reopen(&run, bytes, state);
  return standing(&run, status ? status : samedist_monitor_finish(&run.monitor, &run.error));
}

SEXP accept_change(SEXP bytes, SEXP state) {
  running run;
  samedist_status status = reopen(&run, bytes, state);
  return standing(&run, status ? status : samedist_monitor_accept(&run.monitor, &run.error));
}
