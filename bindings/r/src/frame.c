// The library's frames, which R holds by a pointer for the length of one call of the user's.
#include "bridge.h"

const samedist_frame *frame_at(SEXP pointer) {
  const samedist_frame *frame = R_ExternalPtrAddr(pointer);
  if (!frame) Rf_error("the frame has been freed");
  return frame;
}

static void finalise(SEXP pointer) {
  samedist_frame *frame = R_ExternalPtrAddr(pointer);
  if (!frame) return;
  samedist_frame_free(frame);
  R_Free(frame);
  R_ClearExternalPtr(pointer);
  R_SetExternalPtrProtected(pointer, R_NilValue);
}

// R's collector cannot see a frame's size, so waiting for it would let large ones pile up.
SEXP free_frame(SEXP pointer) {
  finalise(pointer);
  return R_NilValue;
}

static SEXP schema_of(const samedist_frame *frame) {
  const samedist_field *fields = frame->fields;
  size_t count = frame->field_count, named = 0;
  for (size_t at = 0; at < count; at++) named += fields[at].name && *fields[at].name;

  record held = new_record(4), *list = &held;
  PROTECT(list->values);
  if (named == count) TEXTS("names", count, fields[at].name);
  TEXTS("kinds", count, kind_names[fields[at].kind]);
  TEXTS("units", count, fields[at].unit);
  SEXP levels = put(list, "levels", Rf_allocVector(VECSXP, (R_xlen_t)count));
  for (size_t at = 0; at < count; at++) {
    if (fields[at].kind != SAMEDIST_KIND_LABELS) continue;
    SEXP labels = Rf_allocVector(STRSXP, (R_xlen_t)fields[at].label_count);
    SET_VECTOR_ELT(levels, (R_xlen_t)at, labels);
    for (R_xlen_t level = 0; level < XLENGTH(labels); level++) {
      SET_STRING_ELT(labels, level, text_or_na(fields[at].labels[level]));
    }
  }
  SEXP whole = finish(list);
  UNPROTECT(1);
  return whole;
}

static SEXP left_out_of(const samedist_frame *frame) {
  record held = new_record(2), *list = &held;
  PROTECT(list->values);
  TEXTS("column", frame->left_out_count, frame->left_out[at].name);
  TEXTS("reason", frame->left_out_count, frame->left_out[at].reason);
  UNPROTECT(1);
  return list->values;
}

static SEXP bounds_of(const samedist_frame *frame) {
  record held = new_record(3), *list = &held;
  PROTECT(list->values);
  NUMBERS("column", frame->bounds_count, (double)frame->bounds[at].column + 1);
  NUMBERS("low", frame->bounds_count, frame->bounds[at].low);
  NUMBERS("high", frame->bounds_count, frame->bounds[at].high);
  UNPROTECT(1);
  return list->values;
}

// The caller's number for each row of each sample in turn, or NULL if no sample skips a row.
static SEXP row_numbers_of(const samedist_frame *frame) {
  const samedist_sample *first = frame->samples, *end = first + frame->sample_count;
  size_t total = 0;
  bool skips = false;
  for (const samedist_sample *sample = first; sample < end; sample++) {
    total += sample->cells.rows;
    skips |= sample->row_numbers != NULL;
  }
  if (!skips) return R_NilValue;
  SEXP numbers = Rf_allocVector(INTSXP, (R_xlen_t)total);
  int *next = INTEGER(numbers);
  for (const samedist_sample *sample = first; sample < end; sample++) {
    for (size_t row = 0; row < sample->cells.rows; row++) {
      *next++ = (int)(sample->row_numbers ? sample->row_numbers[row] : row + 1);
    }
  }
  return numbers;
}

SEXP new_frame(SEXP tables, SEXP side_by_side, SEXP settings) {
  samedist_error error = NEW_ERROR;
  samedist_options options;
  samedist_options_init(&options, sizeof options);
  options.settings = as_settings(settings, &options.setting_count);
  size_t count = (size_t)XLENGTH(tables);
  samedist_table *read = (samedist_table *)R_alloc(count, sizeof *read);
  const samedist_table **each = (const samedist_table **)R_alloc(count, sizeof *each);
  for (size_t at = 0; at < count; at++) {
    read[at] = as_table(VECTOR_ELT(tables, (R_xlen_t)at));
    each[at] = &read[at];
  }
  uint32_t arrangement = Rf_asLogical(side_by_side) ? SAMEDIST_SIDE_BY_SIDE : SAMEDIST_STACKED;

  record held = new_record(6), *list = &held;
  PROTECT(list->values);
  // The pointer keeps the tables alive, since the frame borrows their cells.
  SEXP pointer = put(list, "pointer", R_MakeExternalPtr(NULL, R_NilValue, tables));
  R_RegisterCFinalizer(pointer, finalise);
  samedist_frame *frame = R_Calloc(1, samedist_frame);
  frame->size = sizeof *frame;
  R_SetExternalPtrAddr(pointer, frame);
  samedist_status status = samedist_frame_new(each, count, arrangement, &options, frame, &error);
  if (!status) {
    put(list, "schema", schema_of(frame));
    put(list, "left_out", left_out_of(frame));
    put(list, "bounds", bounds_of(frame));
    put(list, "row_numbers", row_numbers_of(frame));
    TEXTS("samples", frame->sample_count, frame->samples[at].name);
  }
  UNPROTECT(1);
  return status ? failure(status, &error) : list->values;
}

// A copy of the first sample. Frames of R's tables hold doubles.
SEXP sample_cells(SEXP pointer) {
  samedist_matrix sample = frame_at(pointer)->samples[0].cells;
  const double *cells = sample.data;
  SEXP copy = Rf_allocMatrix(REALSXP, (int)sample.rows, (int)sample.columns);
  double *next = REAL(copy);
  for (ptrdiff_t column = 0; column < (ptrdiff_t)sample.columns; column++) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)sample.rows; row++) {
      *next++ = cells[row * sample.row_stride + column * sample.column_stride];
    }
  }
  return copy;
}

// The table's `positions` for the schema's columns, and its `cells`, transposed.
SEXP conform(SEXP given, SEXP schema) {
  samedist_error error = NEW_ERROR;
  samedist_table table = as_table(given);
  size_t count;
  const samedist_field *fields = as_fields(schema, &count);
  size_t *positions = (size_t *)R_alloc(count, sizeof *positions);

  record held = new_record(2), *list = &held;
  PROTECT(list->values);
  double *rows = REAL(put(list, "cells", Rf_allocMatrix(REALSXP, (int)count, (int)table.rows)));
  samedist_status status =
      samedist_table_conform(&table, fields, count, sizeof *fields, rows, positions, &error);
  if (!status) NUMBERS("positions", count, (double)positions[at] + 1);
  UNPROTECT(1);
  return status ? failure(status, &error) : list->values;
}
