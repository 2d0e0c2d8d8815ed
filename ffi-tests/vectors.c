// The shared test vectors, through the C ABI.
#include "vectors.h"

static samedist_result result = {.size = sizeof result};
static samedist_error error;

static samedist_status fit(const line *block, uint32_t method, const samedist_options *options) {
  static double cells[1024];
  samedist_matrix x = table(*values_of(block, "x"));
  samedist_matrix scores = samedist_row_major(cells, x.rows, x.columns);
  CHECK(x.rows * x.columns <= COUNT(cells));
  line v;
#ifdef SAMEDIST_ITEM
  samedist_options bounded = *options;
  samedist_bounds bounds;
  if ((v = values_of(block, "bounds"))) {
    bounds = (samedist_bounds){whole(v[0]), atof(v[1]), atof(v[2])};
    bounded.bounds = &bounds;
    bounded.bounds_count = 1;
    options = &bounded;
  }
  if ((v = values_of(block, "cdf"))) {
    samedist_matrix at = table(*v), below = table(*values_of(block, "cdf_below"));
    samedist_model model = {.size = sizeof model, .cdf = &at, .cdf_below = &below};
    return samedist_model_test(method, x, &model, options, &result, &error);
  }
#endif
  if ((v = values_of(block, "fitted_mixture"))) {
    return samedist_fitted_mixture(method, x, whole(*v), options, &result, &error);
  } else if ((v = values_of(block, "gaussian"))) {
    SUCCEEDS(samedist_gaussian_scores(x, table(v[0]), table(v[1]), cells, &error));
  } else if ((v = values_of(block, "mixture"))) {
    SUCCEEDS(samedist_mixture_scores(x, table(v[0]), table(v[1]), table(v[2]), cells, &error));
  } else if ((v = values_of(block, "rbm"))) {
    SUCCEEDS(samedist_rbm_scores(x, table(v[0]), table(v[1]), table(v[2]), cells, &error));
  } else {
    scores = table(*values_of(block, "scores"));
  }
  return run(method, x, scores, options, &result, &error);
}

static void test(const line *block, uint32_t method) {
  double point[256], witness = NAN;
  size_t width = first_row(block, method, point);
  samedist_column columns[256] = {{0}};
  uint64_t clusters[256];
  uint32_t hidden[16];
  samedist_options options = default_options();
  set_fields(block, &options);
  options.columns = columns;
  options.column_count = width;
  line v;
  if ((v = values_of(block, "levels"))) {
    samedist_column *column = &columns[whole(*v)];
    column->levels = (const char *const *)v + 1;
    while (column->levels[column->level_count]) column->level_count++;
  }
  for (v = values_of(block, "hidden"); v && *v; v++) {
    options.hidden = hidden;
    hidden[options.hidden_count++] = (uint32_t)whole(*v);
  }
  if ((v = values_of(block, "clusters"))) {
    samedist_matrix ids = table(*v);
    for (size_t at = 0; at < ids.rows; at++) clusters[at] = (uint64_t)((double *)ids.data)[at];
    options.clusters = clusters;
    options.cluster_count = ids.rows;
  }

  if (takes_a_model(method) ? fit(block, method, &options)
                            : run(method, table(*values_of(block, "x")),
                                  table(*values_of(block, "y")), &options, &result, &error)) {
    check_refusal(block, &error);
    return;
  }
  const samedist_witness *function = result.witness ? result.witness : result.surface;
  samedist_matrix at = samedist_row_major(point, 1, width);
  if (function) SUCCEEDS(samedist_witness_evaluate(function, at, &witness, NULL, &error));
  check_result(block, &result, witness);
  samedist_result_free(&result);
}

int main(void) { each_case(getenv("SAMEDIST_VECTORS"), test); }
