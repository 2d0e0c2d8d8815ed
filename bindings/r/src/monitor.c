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

// Takes a batch of the rows after the first `skipped`, and stops at an alarm. `state` may be NULL.
SEXP watch(SEXP model_bytes, SEXP state, SEXP table, SEXP skipped) {
  samedist_error error = NEW_ERROR;
  samedist_monitor_model model;
  samedist_monitor monitor;
  samedist_matrix rows = as_matrix(table);
  size_t first = (size_t)Rf_asReal(skipped), taken = 0, count = 0;
  rows.data = (const double *)rows.data + first;
  rows.rows = rows.rows - first < BATCH ? rows.rows - first : BATCH;

  const Rbyte *bytes = RAW_RO(model_bytes);
  samedist_status status =
      samedist_monitor_model_open(&model, bytes, (size_t)XLENGTH(model_bytes), &error);
  if (status) return failure(status, &error);
  float *room = (float *)R_alloc(model.state_size, 1);
  double *scores = (double *)R_alloc(BATCH, sizeof *scores);
  samedist_moved *moved = (samedist_moved *)R_alloc(model.columns, sizeof *moved);
  status = samedist_monitor_start(&monitor, &model, room, model.state_size, &error);
  if (!status && !Rf_isNull(state)) {
    status = samedist_monitor_restore(&monitor, RAW_RO(state), (size_t)XLENGTH(state), &error);
  }
  if (!status) status = samedist_monitor_until_alarm(&monitor, rows, scores, &taken, &error);
  if (!status) status = samedist_monitor_moved(&monitor, moved, model.columns, &count, &error);
  if (status) return failure(status, &error);

  record held = new_record(16), *list = &held;
  PROTECT(list->values);
  put(list, "scores", doubles(scores, taken));
  put(list, "alarm", Rf_ScalarLogical(monitor.alarm));
  put(list, "changed", Rf_ScalarLogical(monitor.changed));
  NUMBERS("rows", 1, (double)monitor.rows);
  NUMBERS("score", 1, monitor.score);
  NUMBERS("threshold", 1, model.threshold);
  NUMBERS("run_length", 1, (double)model.run_length);
  NUMBERS("moved_column", count, (double)moved[at].column + 1);
  NUMBERS("moved_size", count, moved[at].size);
  TEXTS("moved_text", count, moved[at].text);
  SEXP saved = put(list, "state", Rf_allocVector(RAWSXP, (R_xlen_t)model.saved_state_size));
  status = samedist_monitor_save(&monitor, RAW(saved), model.saved_state_size, &error);
  SEXP whole = status ? failure(status, &error) : finish(list);
  UNPROTECT(1);
  return whole;
}
