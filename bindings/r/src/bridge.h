// Between R's objects and the C ABI. The R code has already checked each argument's type.
//
// R must never jump across the library's frames, so arguments are read before a call, a jump from
// the callback is held until it returns, and failures go back to R as values.
#ifndef BRIDGE_H
#define BRIDGE_H

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>
#include <samedist.h>

// An error that counts rows and columns as R does.
#define NEW_ERROR {.first_index = 1}

// arguments.c
SEXP element(SEXP list, const char *name);
samedist_matrix as_matrix(SEXP table);
// The fields of a schema or a table, as R/tables.R describes them.
samedist_field *as_fields(SEXP schema, size_t *count);
samedist_table as_table(SEXP table);
const samedist_setting *as_settings(SEXP texts, size_t *count);
// R's name for each samedist_kind.
extern const char *const kind_names[];

// progress.c
typedef struct {
  // The user's function, or NULL.
  SEXP callback;
  // From R_MakeUnwindCont, and protected.
  SEXP token;
  bool jumped;
} listener;
int hear_progress(void *context, samedist_stage stage, size_t done, size_t total);
// Goes on with a jump that the callback held: an interrupt, or an error of the user's.
void resume(const listener *heard);

// values.c
typedef struct {
  SEXP values;
  R_xlen_t count;
} record;
// A named list with room for `most` entries. The caller protects `values`.
record new_record(R_xlen_t most);
// Returns `value`, which is then protected.
SEXP put(record *list, const char *name, SEXP value);
SEXP finish(record *list);
// NaN and SAMEDIST_NONE become NA.
double or_na(double value);
double count_or_na(size_t count);
// NULL and "" become NA.
SEXP text_or_na(const char *text);
SEXP doubles(const double *values, size_t count);
SEXP failure(samedist_status status, const samedist_error *error);

// Each adds a column to `list`, with `value` computed for each `at` below `count`.
#define NUMBERS(name, count, value)                                                                \
  do {                                                                                             \
    double *cells = REAL(put(list, name, Rf_allocVector(REALSXP, (R_xlen_t)(count))));             \
    for (size_t at = 0; at < (count); at++) cells[at] = or_na(value);                              \
  } while (0)
#define TEXTS(name, count, value)                                                                  \
  do {                                                                                             \
    SEXP cells = put(list, name, Rf_allocVector(STRSXP, (R_xlen_t)(count)));                       \
    for (size_t at = 0; at < (count); at++) SET_STRING_ELT(cells, (R_xlen_t)at, text_or_na(value));\
  } while (0)

// frame.c
const samedist_frame *frame_at(SEXP pointer);
SEXP new_frame(SEXP tables, SEXP side_by_side, SEXP settings);
SEXP free_frame(SEXP pointer);
SEXP sample_cells(SEXP pointer);
SEXP conform(SEXP table, SEXP schema);

// result.c
typedef struct {
  samedist_result result;
  const char *report;
} outcome;
SEXP outcome_to_list(void *outcome);

// tests.c
SEXP run_test(SEXP frame, SEXP method, SEXP model, SEXP options);
SEXP model_scores(SEXP frame, SEXP kind, SEXP parameters);
SEXP evaluate_witness(SEXP saved, SEXP points);
SEXP memory_bound(SEXP method, SEXP question, SEXP rows, SEXP columns, SEXP options);
SEXP assertion_alpha(void);

// monitor.c
SEXP calibrate(SEXP frame, SEXP options);
SEXP describe_monitor(SEXP model);
SEXP watch(SEXP model, SEXP state, SEXP rows, SEXP skipped);
SEXP end_stream(SEXP model, SEXP state);
SEXP accept_change(SEXP model, SEXP state);

#endif
