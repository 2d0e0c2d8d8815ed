// Bad pointers, sizes and choices, and structs from other releases.
#include "check.h"

enum { ROWS = 40, COLUMNS = 2 };
static double x_cells[ROWS * COLUMNS], y_cells[ROWS * COLUMNS];
static samedist_matrix x, y;
static samedist_result result = {.size = sizeof result};
static samedist_error error;

static void bad_matrices(uint32_t method) {
  const struct {
    samedist_matrix matrix;
    samedist_status status;
    const char *words;
  } cases[] = {
      {samedist_row_major(NULL, ROWS, COLUMNS), SAMEDIST_BAD_ARGUMENT, "NULL"},
      {{NULL, ROWS, COLUMNS, -COLUMNS, 1, SAMEDIST_F64}, SAMEDIST_BAD_ARGUMENT, "NULL"},
      {samedist_row_major(NULL, 0, COLUMNS), SAMEDIST_TOO_FEW_ROWS, "there are 0"},
      {samedist_row_major(x_cells, 1, COLUMNS), SAMEDIST_TOO_FEW_ROWS, "there are 1"},
      {samedist_row_major(x_cells, ROWS, 0), SAMEDIST_BAD_SHAPE, "0 columns"},
      {samedist_row_major(x_cells, SIZE_MAX, COLUMNS), SAMEDIST_PAST_LIMIT, "fit in memory"},
      {samedist_row_major(x_cells, SIZE_MAX / 8, COLUMNS), SAMEDIST_PAST_LIMIT, "fit in memory"},
      {samedist_row_major(x_cells, ROWS, SIZE_MAX), SAMEDIST_PAST_LIMIT, "fit in memory"},
      {{x_cells, ROWS, COLUMNS, PTRDIFF_MIN, 1, SAMEDIST_F64}, SAMEDIST_PAST_LIMIT, "memory"},
      {{x_cells, 2, 1, PTRDIFF_MIN / 32, 1, SAMEDIST_F64}, SAMEDIST_PAST_LIMIT, "memory"},
      {{x_cells, ROWS, SIZE_MAX, 0, 0, SAMEDIST_F64}, SAMEDIST_PAST_LIMIT, "limit"},
      {{(char *)x_cells + 4, 20, 1, 1, 1, SAMEDIST_F64}, SAMEDIST_MISALIGNED, "multiple of 8"},
      {{x_cells, ROWS, COLUMNS, COLUMNS, 1, 2}, SAMEDIST_BAD_ARGUMENT, "2 is not"},
  };
  for (size_t at = 0; at < COUNT(cases); at++) {
    CONTEXT("method %u, matrix %zu", method, at);
    FAILS(run(method, cases[at].matrix, y, NULL, &result, &error), cases[at].status,
          cases[at].words);
    CHECK(!strcmp(error.argument, takes_a_model(method) ? "sample" : "x"));
    CHECK(isnan(result.p_value) && !result.rejected && !result.storage);
    CHECK(run(method, x, cases[at].matrix, NULL, &result, NULL) != SAMEDIST_OK);
  }
  samedist_matrix endless = {x_cells, SIZE_MAX, COLUMNS, 0, 1, SAMEDIST_F64};
  FAILS(run(method, endless, endless, NULL, &result, &error), SAMEDIST_PAST_LIMIT, "limit");
  FAILS(run(method, x, y, NULL, NULL, &error), SAMEDIST_BAD_ARGUMENT, "result: the pointer");
}

// Default options with `changes` made must be refused, naming the option.
#define REFUSED(method, name, ...)                                                                 \
  do {                                                                                             \
    samedist_options o = default_options();                                                        \
    __VA_ARGS__;                                                                                   \
    samedist_status status = run(method, x, y, &o, &result, &error);                               \
    CONTEXT("%s", error.message);                                                                  \
    CHECK(status != SAMEDIST_OK && status != SAMEDIST_INTERNAL && !strcmp(error.argument, name));  \
  } while (0)

static void bad_options(void) {
  const uint64_t ids[2 * ROWS] = {0};
  const uint32_t widths[] = {UINT32_MAX};
  const char *no_label[] = {NULL}, *latin1[] = {"caf\xe9"};
  const samedist_column no_levels[] = {{"a", NULL, 3}}, null_level[] = {{"a", no_label, 1}};
  const samedist_column not_text[] = {{"a", latin1, 1}}, endless[] = {{"a", latin1, SIZE_MAX}};

  REFUSED(SAMEDIST_MMD, "scale", o.scale = SAMEDIST_SCALE_NONE + 1);
  REFUSED(SAMEDIST_ME, "null", o.null = SAMEDIST_NULL_ASYMPTOTIC + 1);
  REFUSED(SAMEDIST_KSD, "kernel", o.kernel = SAMEDIST_KERNEL_IMQ + 1);
  REFUSED(SAMEDIST_MMD, "bandwidth", o.bandwidth_rule = UINT32_MAX);
  REFUSED(SAMEDIST_HSIC, "y_bandwidth", o.y_bandwidth_rule = SAMEDIST_BANDWIDTH_TRAINED + 1);
  REFUSED(SAMEDIST_MMD, "instruction_set", o.instruction_set = SAMEDIST_INSTRUCTIONS_AVX512 + 1);
  REFUSED(SAMEDIST_MMD, "alpha", o.alpha = NAN);
  REFUSED(SAMEDIST_MMD, "resamples", o.resamples = 0);
  REFUSED(SAMEDIST_MMD, "resamples", o.resamples = SIZE_MAX / 2);
  REFUSED(SAMEDIST_MMD, "resamples", o.resamples = 18);
  REFUSED(SAMEDIST_MMD, "interleaving", o.interleaving_count = 3);
  REFUSED(SAMEDIST_MMD, "threads", o.threads = 0);
  REFUSED(SAMEDIST_MMD, "threads", o.threads = SIZE_MAX);
  REFUSED(SAMEDIST_MMD, "memory_limit", o.memory_limit = 0);
  REFUSED(SAMEDIST_MMD, "bandwidth", o.bandwidth = NAN);
  REFUSED(SAMEDIST_MMD, "bandwidth", o.bandwidth = 0);
  REFUSED(SAMEDIST_MMD, "bandwidth", o.bandwidth = 1, o.bandwidth_rule = SAMEDIST_BANDWIDTH_MEDIAN);
  REFUSED(SAMEDIST_ENERGY, "bandwidth", o.bandwidth = 1);
  REFUSED(SAMEDIST_ME, "ridge", o.ridge = -1);
  REFUSED(SAMEDIST_ME, "training_share", o.training_share = 1);
  REFUSED(SAMEDIST_ME, "locations", o.location_count = 0);
  REFUSED(SAMEDIST_ME, "locations", o.location_count = SIZE_MAX - 1);
  REFUSED(SAMEDIST_ME, "locations", o.locations = samedist_row_major(NULL, 2, COLUMNS));
  REFUSED(SAMEDIST_ME, "locations", o.locations = samedist_row_major(x_cells, 0, COLUMNS));
  REFUSED(SAMEDIST_ME, "locations", o.locations = samedist_row_major(x_cells, 2, COLUMNS + 1));
  REFUSED(SAMEDIST_ME, "locations", o.locations = x, o.random_locations = 1);
  REFUSED(SAMEDIST_MMD, "block_length", o.block_length = 0);
  REFUSED(SAMEDIST_MMD, "block_length", o.block_length = 4, o.automatic_blocks = 1);
  REFUSED(SAMEDIST_MMD, "clusters", o.cluster_count = 2 * ROWS);
  REFUSED(SAMEDIST_MMD, "clusters", o.clusters = ids);
  REFUSED(SAMEDIST_MMD, "clusters", o.clusters = ids, o.cluster_count = SIZE_MAX);
  REFUSED(SAMEDIST_MMD, "clusters", o.clusters = ids, o.cluster_count = 80, o.block_length = 2);
  REFUSED(SAMEDIST_LOGIT, "hidden", o.hidden_count = 2);
  REFUSED(SAMEDIST_LOGIT, "hidden", o.hidden = widths, o.hidden_count = 1);
  REFUSED(SAMEDIST_LOGIT, "hidden", o.hidden = widths, o.hidden_count = SIZE_MAX);
  REFUSED(SAMEDIST_LOGIT, "epochs", o.epochs = SIZE_MAX);
  REFUSED(SAMEDIST_LOGIT, "batch", o.batch = 0);
  REFUSED(SAMEDIST_LOGIT, "image", o.image[0] = 2);
  REFUSED(SAMEDIST_LOGIT, "image", o.image[0] = o.image[1] = o.image[2] = SIZE_MAX);
  REFUSED(SAMEDIST_MMD, "columns", o.column_count = COLUMNS);
  REFUSED(SAMEDIST_MMD, "columns", o.columns = no_levels, o.column_count = SIZE_MAX);
  REFUSED(SAMEDIST_MMD, "columns", o.columns = endless, o.column_count = 1);
  REFUSED(SAMEDIST_MMD, "levels", o.columns = no_levels, o.column_count = 1);
  REFUSED(SAMEDIST_MMD, "levels", o.columns = null_level, o.column_count = 1);
  REFUSED(SAMEDIST_MMD, "levels", o.columns = not_text, o.column_count = 1);
}

static void bad_methods(void) {
  uint32_t method;
  uint64_t bytes;
  const samedist_status bad = SAMEDIST_BAD_ARGUMENT;
  FAILS(samedist_two_sample(METHODS, x, y, NULL, &result, &error), bad, "method: 15 is not");
  FAILS(samedist_two_sample(SAMEDIST_KSD, x, y, NULL, &result, &error), bad, "two-sample");
  FAILS(samedist_goodness_of_fit(SAMEDIST_MMD, x, y, NULL, &result, &error), bad, "goodness");
  FAILS(samedist_independence(UINT32_MAX, x, y, NULL, &result, &error), bad, "method");
  FAILS(samedist_fitted_mixture(METHODS, x, 1, NULL, &result, &error), bad, "method");
  CHECK(samedist_fitted_mixture(SAMEDIST_FSSD, x, 0, NULL, &result, &error) != SAMEDIST_OK);
  CHECK(samedist_fitted_mixture(SAMEDIST_FSSD, x, SIZE_MAX, NULL, &result, NULL) != SAMEDIST_OK);
  FAILS(samedist_memory_bound(METHODS, 1, 1, NULL, &bytes, &error), bad, "method");
  FAILS(samedist_memory_bound(SAMEDIST_MMD, 1, 1, NULL, NULL, &error), bad, "bytes");
  SUCCEEDS(samedist_memory_bound(SAMEDIST_MMD, SIZE_MAX, SIZE_MAX, NULL, &bytes, &error));
  CHECK(bytes == UINT64_MAX);
  FAILS(samedist_method_from_name("t", &method, &error), bad, "no method");
  FAILS(samedist_method_from_name(NULL, &method, &error), bad, "NULL");
  FAILS(samedist_method_from_name("mmd", NULL, &error), bad, "NULL");
}

static void bad_models(void) {
  const double indefinite[] = {1, 2, 2, 1}, unit[] = {1, 0, 0, 1}, ones[] = {1, 1, 1, 1, 1, 1};
  double scores[ROWS * COLUMNS];
  samedist_matrix mean = samedist_row_major(ones, 1, 2), square = samedist_row_major(unit, 2, 2);
  samedist_matrix three = samedist_row_major(ones, 3, 1), tall = samedist_row_major(ones, 3, 2);
  FAILS(samedist_gaussian_scores(x, mean, samedist_row_major(indefinite, 2, 2), scores, &error),
        SAMEDIST_BAD_VALUE, "not positive definite");
  FAILS(samedist_gaussian_scores(x, mean, square, NULL, &error), SAMEDIST_BAD_ARGUMENT, "scores");
  FAILS(samedist_gaussian_scores(x, square, square, scores, &error), SAMEDIST_BAD_SHAPE, "mean");
  FAILS(samedist_mixture_scores(x, three, mean, square, scores, &error), SAMEDIST_BAD_SHAPE,
        "means: there are 1 rows and 2 columns, but 3 and 2");
  FAILS(samedist_rbm_scores(x, tall, mean, three, scores, &error), SAMEDIST_BAD_SHAPE,
        "weights: there are 3 rows and 2 columns, but 2 and 3");
}

static void bad_witness_calls(void) {
  double values[ROWS];
  size_t length = 0, rows[1];
  unsigned char small[8];
  samedist_witness *loaded;
  const samedist_status bad = SAMEDIST_BAD_ARGUMENT;
  FAILS(samedist_result_telling_rows(&result, 0, rows, 1, &length, &error), bad, "empty");
  SUCCEEDS(samedist_mmd(x, y, NULL, &result, &error));
  FAILS(samedist_result_telling_rows(&result, 2, rows, 1, &length, &error), bad, "sample");
  FAILS(samedist_result_telling_rows(&result, 0, NULL, 1, &length, &error), bad, "rows");
  FAILS(samedist_witness_evaluate(NULL, x, values, NULL, &error), bad, "witness");
  FAILS(samedist_witness_evaluate(result.witness, x, NULL, NULL, &error), bad, "values");
  FAILS(samedist_witness_evaluate(result.witness, samedist_row_major(x_cells, 1, 3), values, NULL,
                                  &error),
        SAMEDIST_BAD_SHAPE, "3 columns");
  SUCCEEDS(samedist_witness_evaluate(result.witness, samedist_row_major(NULL, 0, COLUMNS), NULL,
                                     NULL, &error));
  FAILS(samedist_witness_save(result.witness, NULL, 0, NULL, &error), bad, "length");
  FAILS(samedist_witness_save(result.witness, small, sizeof small, &length, &error),
        SAMEDIST_BUFFER_TOO_SMALL, "room for 8");
  FAILS(samedist_witness_load(NULL, 8, &loaded, &error), bad, "bytes");
  CHECK(samedist_witness_load(NULL, 0, &loaded, &error) == SAMEDIST_TRUNCATED && !loaded);
  samedist_witness_free(NULL);
  samedist_result_free(NULL);
  samedist_result_free(&result);
  samedist_result_free(&result);
}

// On the heap and cut short, so that a memory checker sees any access past the end.
static void older_structs(void) {
  size_t options_size = offsetof(samedist_options, resamples);
  size_t result_size = offsetof(samedist_result, threshold);
  void *options = malloc(options_size), *older = malloc(result_size);
  samedist_options whole = default_options();
  CHECK(samedist_options_init(options, options_size) == SAMEDIST_OK);
  CHECK(samedist_result_init(older, result_size) == SAMEDIST_OK);
  whole.seed = 5;
  memcpy((char *)options + offsetof(samedist_options, seed), &whole.seed, sizeof whole.seed);

  SUCCEEDS(samedist_mmd(x, y, options, older, &error));
  SUCCEEDS(samedist_mmd(x, y, &whole, &result, &error));
  samedist_result seen = {0};
  memcpy(&seen, older, result_size);
  CHECK(seen.size == result_size && seen.p_value == result.p_value);
  samedist_result_free(older);
  free(older);
  free(options);
}

static void newer_structs(void) {
  struct {
    samedist_options known;
    uint64_t added;
  } options = {.added = 1};
  struct {
    samedist_result known;
    uint64_t added;
  } newer = {.known.size = sizeof newer, .added = 1};
  CHECK(samedist_options_init(&options.known, sizeof options) == SAMEDIST_OK && !options.added);
  SUCCEEDS(samedist_mmd(x, y, &options.known, &newer.known, &error));
  CHECK(newer.known.size == sizeof newer && newer.known.p_value > 0 && !newer.added);
  options.added = 1;
  FAILS(samedist_mmd(x, y, &options.known, &newer.known, &error), SAMEDIST_NEWER_VERSION, "field");
}

static void unset_sizes(void) {
  const size_t sizes[] = {0, sizeof(size_t), sizeof result - 1, SIZE_MAX - 7};
  for (size_t at = 0; at < COUNT(sizes); at++) {
    samedist_options options = {.size = sizes[at]};
    samedist_result unset = {.size = sizes[at]};
    FAILS(samedist_mmd(x, y, &options, &result, &error), SAMEDIST_BAD_ARGUMENT, "options: ");
    FAILS(samedist_mmd(x, y, NULL, &unset, &error), SAMEDIST_BAD_ARGUMENT, "result: ");
    CHECK(samedist_options_init(&options, sizes[at]) == SAMEDIST_BAD_ARGUMENT);
    CHECK(samedist_result_init(&unset, sizes[at]) == SAMEDIST_BAD_ARGUMENT);
  }
  CHECK(samedist_options_init(NULL, sizeof(samedist_options)) == SAMEDIST_BAD_ARGUMENT);
  CHECK(samedist_result_init(NULL, sizeof result) == SAMEDIST_BAD_ARGUMENT);
}

int main(void) {
  fill_normal(x_cells, COUNT(x_cells), 1);
  fill_normal(y_cells, COUNT(y_cells), 2);
  x = samedist_row_major(x_cells, ROWS, COLUMNS);
  y = samedist_row_major(y_cells, ROWS, COLUMNS);
  for (uint32_t method = 0; method < METHODS; method++) bad_matrices(method);
  bad_options();
  bad_methods();
  bad_models();
  bad_witness_calls();
  older_structs();
  newer_structs();
  unset_sizes();
}
