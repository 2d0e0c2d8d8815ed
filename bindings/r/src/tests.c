// The routines behind the three tests.
#include "bridge.h"
#include <string.h>

// A number for each row's label in a table of one column, or nothing for R's NULL.
static samedist_status read_labels(SEXP table, const uint64_t **list, size_t *count,
                                   samedist_error *error) {
  if (Rf_isNull(table)) return SAMEDIST_OK;
  samedist_table labels = as_table(table);
  uint64_t *numbers = (uint64_t *)R_alloc(labels.rows + 1, sizeof *numbers);
  *list = numbers;
  *count = labels.rows;
  return samedist_clusters(&labels, numbers, error);
}

static samedist_status read_options(SEXP list, samedist_options *options, samedist_error *error) {
  samedist_options_init(options, sizeof *options);
  options->settings = as_settings(element(list, "settings"), &options->setting_count);

  SEXP locations = element(list, "locations");
  if (!Rf_isNull(locations)) options->locations = as_matrix(locations);

  SEXP interleaving = element(list, "interleaving");
  if (!Rf_isNull(interleaving)) {
    options->interleaving_count = (size_t)XLENGTH(interleaving);
    bool *in_y = (bool *)R_alloc(options->interleaving_count + 1, sizeof *in_y);
    for (R_xlen_t at = 0; at < XLENGTH(interleaving); at++) {
      in_y[at] = LOGICAL_ELT(interleaving, at);
    }
    options->interleaving = in_y;
  }

  SEXP weights = element(list, "weights");
  if (!Rf_isNull(weights)) {
    options->weights = REAL_RO(weights);
    options->weight_count = (size_t)XLENGTH(weights);
  }

  SEXP given = element(list, "given");
  if (!Rf_isNull(given)) {
    const samedist_frame *frame = frame_at(given);
    options->given = frame->samples[0].cells;
    options->given_columns = frame->columns;
    options->given_column_count = frame->field_count;
  }

  samedist_status status =
      read_labels(element(list, "clusters"), &options->clusters, &options->cluster_count, error);
  if (status) return status;
  return read_labels(element(list, "pairs"), &options->pairs, &options->pair_count, error);
}

static bool is(SEXP text, const char *other) { return !strcmp(CHAR(STRING_ELT(text, 0)), other); }

static void free_outcome(void *found) { samedist_result_free(&((outcome *)found)->result); }

// NULL for R's NULL, which leaves the choice to the library.
static const char *name_in(SEXP text) {
  return Rf_isNull(text) ? NULL : Rf_translateCharUTF8(STRING_ELT(text, 0));
}

// The `cells` of one of a model's tables, or NULL if it has no such table.
static const samedist_matrix *cells_of(SEXP model, const char *name) {
  SEXP table = element(model, name);
  if (Rf_isNull(table)) return NULL;
  samedist_matrix *cells = (samedist_matrix *)R_alloc(1, sizeof *cells);
  *cells = as_matrix(element(table, "cells"));
  return cells;
}

static const samedist_model *as_model(SEXP list) {
  if (Rf_isNull(list)) return NULL;
  SEXP count = element(list, "components");
  samedist_model *model = (samedist_model *)R_alloc(1, sizeof *model);
  *model = (samedist_model){.size = sizeof *model,
                            .scores = cells_of(list, "scores"),
                            .components = Rf_isNull(count) ? 0 : (size_t)Rf_asReal(count),
                            .cdf = cells_of(list, "cdf"),
                            .cdf_below = cells_of(list, "cdf_below"),
                            .unbounded = Rf_asLogical(element(list, "unbounded")) == TRUE};
  return model;
}

// Only a test of fit has a model, as R/models.R describes it.
SEXP run_test(SEXP pointer, SEXP method, SEXP model_list, SEXP stated) {
  samedist_error error = NEW_ERROR;
  const samedist_frame *frame = frame_at(pointer);
  const char *method_name = name_in(method);
  const samedist_model *model = as_model(model_list);
  samedist_options options;
  samedist_status status = read_options(stated, &options, &error);
  if (status) return failure(status, &error);
  listener heard = {element(stated, "progress"), PROTECT(R_MakeUnwindCont()), false};
  options.progress = hear_progress;
  options.progress_context = &heard;

  outcome found = {.result = {.size = sizeof found.result}};
  status = samedist_frame_test(frame, method_name, model, &options, &found.result, &error);
  if (!status) status = samedist_result_report(&found.result, frame, &found.report, &error);
  if (status || heard.jumped) free_outcome(&found);
  resume(&heard);
  UNPROTECT(1);
  if (status) return failure(status, &error);
  return R_ExecWithCleanup(outcome_to_list, &found, free_outcome, &found);
}

// The scores come back transposed, since the library writes them row after row.
SEXP model_scores(SEXP pointer, SEXP kind, SEXP parameters) {
  samedist_error error = NEW_ERROR;
  samedist_matrix x = frame_at(pointer)->samples[0].cells, p[3] = {{0}};
  for (int at = 0; at < 3 && at < Rf_length(parameters); at++) {
    p[at] = as_matrix(VECTOR_ELT(parameters, at));
  }
  SEXP scores = PROTECT(Rf_allocMatrix(REALSXP, (int)x.columns, (int)x.rows));
  samedist_status status =
      is(kind, "gaussian")  ? samedist_gaussian_scores(x, p[0], p[1], REAL(scores), &error)
      : is(kind, "mixture") ? samedist_mixture_scores(x, p[0], p[1], p[2], REAL(scores), &error)
                            : samedist_rbm_scores(x, p[0], p[1], p[2], REAL(scores), &error);
  UNPROTECT(1);
  return status ? failure(status, &error) : scores;
}

// A matrix with the witness in one column and the score in the other.
SEXP evaluate_witness(SEXP saved, SEXP table) {
  samedist_error error = NEW_ERROR;
  samedist_matrix points = as_matrix(table);
  samedist_witness *witness;
  SEXP heights = PROTECT(Rf_allocMatrix(REALSXP, (int)points.rows, 2));
  double *values = REAL(heights);
  const Rbyte *bytes = RAW_RO(saved);
  samedist_status status = samedist_witness_load(bytes, (size_t)XLENGTH(saved), &witness, &error);
  if (!status) {
    status = samedist_witness_evaluate(witness, points, values, values + points.rows, &error);
  }
  samedist_witness_free(witness);
  UNPROTECT(1);
  return status ? failure(status, &error) : heights;
}

// Without a `question`, which is a samedist_question, the method is the first of that name.
SEXP memory_bound(SEXP method_name, SEXP question, SEXP rows, SEXP columns, SEXP stated) {
  samedist_error error = NEW_ERROR;
  samedist_options options;
  uint32_t method;
  uint64_t bytes = 0;
  const char *name = name_in(method_name);
  samedist_status status = read_options(stated, &options, &error);
  if (!status && Rf_isNull(question)) {
    status = samedist_method_from_name(name, &method, &error);
  } else if (!status) {
    status = samedist_choose_method((uint32_t)Rf_asInteger(question), name, NULL, &method, &error);
  }
  if (!status) {
    status = samedist_memory_bound(method, (size_t)Rf_asReal(rows), (size_t)Rf_asReal(columns),
                                   &options, &bytes, &error);
  }
  return status ? failure(status, &error) : Rf_ScalarReal((double)bytes);
}

SEXP assertion_alpha(void) { return Rf_ScalarReal(SAMEDIST_ASSERTION_ALPHA); }
