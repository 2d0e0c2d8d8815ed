// The routines behind the three tests.
#include "bridge.h"
#include <string.h>

#define OPTION(name, type) FIELD(samedist_options, name, type)
static const field option_fields[] = {
    OPTION(threads, A_SIZE),          OPTION(seed, A_U64),
    OPTION(alpha, A_DOUBLE),          OPTION(memory_limit, A_U64),
    OPTION(resamples, A_SIZE),        OPTION(block_length, A_SIZE),
    OPTION(automatic_blocks, A_U32),  OPTION(scale, A_U32),
    OPTION(null, A_U32),              OPTION(kernel, A_U32),
    OPTION(bandwidth_rule, A_U32),    OPTION(y_bandwidth_rule, A_U32),
    OPTION(bandwidth, A_DOUBLE),      OPTION(y_bandwidth, A_DOUBLE),
    OPTION(ridge, A_DOUBLE),          OPTION(training_share, A_DOUBLE),
    OPTION(location_count, A_SIZE),   OPTION(random_locations, A_U32),
    OPTION(refit, A_U32),             OPTION(epochs, A_SIZE),
    OPTION(batch, A_SIZE),            OPTION(learning_rate, A_DOUBLE),
    OPTION(instruction_set, A_U32),   {NULL, 0, A_SIZE}};

static samedist_options as_options(SEXP list) {
  samedist_options options;
  samedist_options_init(&options, sizeof options);
  set_fields(&options, option_fields, list);

  SEXP locations = element(list, "locations"), hidden = element(list, "hidden");
  SEXP image = element(list, "image"), clusters = element(list, "clusters");
  if (!Rf_isNull(locations)) options.locations = as_matrix(locations);
  if (!Rf_isNull(hidden)) {
    options.hidden = (const uint32_t *)INTEGER_RO(hidden);
    options.hidden_count = (size_t)XLENGTH(hidden);
  }
  for (int at = 0; at < 3 && at < Rf_length(image); at++) {
    options.image[at] = (size_t)INTEGER_ELT(image, at);
  }
  if (!Rf_isNull(clusters)) {
    options.cluster_count = (size_t)XLENGTH(clusters);
    uint64_t *ids = (uint64_t *)R_alloc(options.cluster_count + 1, sizeof *ids);
    for (R_xlen_t at = 0; at < XLENGTH(clusters); at++) {
      ids[at] = (uint64_t)INTEGER_ELT(clusters, at);
    }
    options.clusters = ids;
  }
  SEXP interleaving = element(list, "interleaving");
  if (!Rf_isNull(interleaving)) {
    options.interleaving_count = (size_t)XLENGTH(interleaving);
    bool *in_y = (bool *)R_alloc(options.interleaving_count + 1, sizeof *in_y);
    for (R_xlen_t at = 0; at < XLENGTH(interleaving); at++) {
      in_y[at] = LOGICAL_ELT(interleaving, at);
    }
    options.interleaving = in_y;
  }
  return options;
}

static bool is(SEXP text, const char *other) { return !strcmp(CHAR(STRING_ELT(text, 0)), other); }

static samedist_status find_method(SEXP name, uint32_t *method, samedist_error *error) {
  return samedist_method_from_name(CHAR(STRING_ELT(name, 0)), method, error);
}

static void free_result(void *result) { samedist_result_free(result); }

// `y` is the second sample, the scores, or the number of a mixture's components.
SEXP run_test(SEXP question, SEXP method_name, SEXP x, SEXP y, SEXP schema, SEXP settings) {
  samedist_error error = NEW_ERROR;
  samedist_result result = {.size = sizeof result};
  samedist_matrix first = as_matrix(x), second = as_matrix(y);
  samedist_options options = as_options(settings);
  listener heard = {element(settings, "progress"), PROTECT(R_MakeUnwindCont()), false};
  options.columns = as_columns(schema, &options.column_count);
  options.progress = hear_progress;
  options.progress_context = &heard;

  uint32_t method;
  samedist_status status = find_method(method_name, &method, &error);
  if (!status && is(question, "fitted_mixture")) {
    size_t components = (size_t)Rf_asReal(y);
    status = samedist_fitted_mixture(method, first, components, &options, &result, &error);
  } else if (!status) {
    status = (is(question, "two_sample")     ? samedist_two_sample
              : is(question, "independence") ? samedist_independence
                                             : samedist_goodness_of_fit)(method, first, second,
                                                                         &options, &result, &error);
  }
  resume(&heard);
  UNPROTECT(1);
  if (status) return failure(status, &error);
  return R_ExecWithCleanup(result_to_list, &result, free_result, &result);
}

// The scores come back transposed, since the library writes them row after row.
SEXP model_scores(SEXP sample, SEXP kind, SEXP parameters) {
  samedist_error error = NEW_ERROR;
  samedist_matrix x = as_matrix(sample), p[3] = {{0}};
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

SEXP memory_bound(SEXP method_name, SEXP rows, SEXP columns, SEXP settings) {
  samedist_error error = NEW_ERROR;
  samedist_options options = as_options(settings);
  uint32_t method;
  uint64_t bytes = 0;
  samedist_status status = find_method(method_name, &method, &error);
  if (!status) {
    status = samedist_memory_bound(method, (size_t)Rf_asReal(rows), (size_t)Rf_asReal(columns),
                                   &options, &bytes, &error);
  }
  return status ? failure(status, &error) : Rf_ScalarReal((double)bytes);
}
