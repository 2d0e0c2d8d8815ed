// Fails each allocation that grows with the input, and checks the stated memory bound.
// The linker's --wrap sends the static library's calls of the allocator here.
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include <execinfo.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

// Four bytes for each row, wide column, level or resample come to at least GROWING_BYTES, even after
// the rows are halved. The library's fixed bookkeeping stays below it.
enum { ROWS = 1100, COLUMNS = 4, WIDE = 520, GROWING_BYTES = 4 * WIDE, MOST_SITES = 16384 };

// The call stacks whose allocation has been failed once.
static uintptr_t failed_sites[MOST_SITES];
static size_t failed_count, unclean_count, live_bytes, peak_bytes;
static bool armed, refused;

// Returns true in a new child. The parent waits to see how that ends, and returns false.
static bool refused_in_a_child(size_t size) {
  static char said[1 << 14];
  int ending;
  FILE *log = tmpfile();
  CHECK(log);
  if (!fork()) return dup2(fileno(log), STDERR_FILENO) >= 0;
  CHECK(wait(&ending) > 0);
  rewind(log);
  said[fread(said, 1, sizeof said - 1, log)] = 0;
  fclose(log);
  // These two crates abort if refused their workspace, which does not grow with the rows.
  if (ending && !strstr(said, " matrixmultiply::") && !strstr(said, " nalgebra::")) {
    fprintf(stderr, "%s: a refusal of %zu bytes ended badly\n%s", context, size, said);
    unclean_count++;
  }
  return false;
}

static bool refuses(size_t size) {
  if (!armed || size < GROWING_BYTES) return false;
  void *stack[16];
  uintptr_t site = 0;
  for (int depth = backtrace(stack, COUNT(stack)); depth-- > 0;) {
    site = site * 1000003 + (uintptr_t)stack[depth];
  }
  for (size_t at = 0; at < failed_count; at++) {
    if (failed_sites[at] == site) return false;
  }
  CHECK(failed_count < MOST_SITES);
  failed_sites[failed_count++] = site;
  if (refused_in_a_child(size)) return armed = false, refused = true;
  return false;
}

static void *counted(void *block) {
  live_bytes += malloc_usable_size(block);
  if (live_bytes > peak_bytes) peak_bytes = live_bytes;
  return block;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) { return refuses(size) ? NULL : counted(__real_malloc(size)); }

void *__wrap_calloc(size_t count, size_t size) {
  return refuses(count * size) ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
  if (refuses(size)) return NULL;
  live_bytes -= malloc_usable_size(block);
  return counted(__real_realloc(block, size));
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
  if (refuses(size) || __real_posix_memalign(block, alignment, size)) return 1;
  counted(*block);
  return 0;
}

void __wrap_free(void *block) {
  live_bytes -= malloc_usable_size(block);
  __real_free(block);
}

static double x_cells[24 * WIDE], y_cells[24 * WIDE];
static samedist_matrix x, y;
static samedist_options options;
static samedist_result result = {.size = sizeof result};
static samedist_error error;

// Each refusal must end the call with an error, and with its memory freed.
static void exhaust(samedist_status (*call)(uint32_t), uint32_t argument) {
  size_t before = live_bytes;
  armed = true;
  samedist_status status = call(argument);
  armed = false;
  if (refused) {
    FAILS(status, SAMEDIST_OUT_OF_MEMORY, "could not allocate");
    CHECK(live_bytes == before);
    exit(0);
  }
  SUCCEEDS(status);
}

static samedist_status test(uint32_t method) {
  return run(method, x, y, &options, &result, &error);
}

static samedist_status fit(uint32_t components) {
  return samedist_fitted_mixture(SAMEDIST_FSSD, x, components, &options, &result, &error);
}

static samedist_status calibrate(uint32_t rows) {
  samedist_calibration calibration;
  samedist_saved saved;
  samedist_calibration_init(&calibration, sizeof calibration);
  calibration.run_length = 200;
  samedist_status status =
      samedist_calibrate(samedist_row_major(x_cells, rows, 2), &calibration, &saved, &error);
  samedist_saved_free(&saved);
  return status;
}

static samedist_status use_witness(uint32_t of_surface) {
  static double values[ROWS];
  static unsigned char bytes[1 << 20];
  size_t length;
  samedist_witness *loaded = NULL;
  const samedist_witness *witness = of_surface ? result.surface : result.witness;
  samedist_status status = samedist_witness_save(witness, bytes, sizeof bytes, &length, &error);
  if (!status) status = samedist_witness_load(bytes, length, &loaded, &error);
  samedist_matrix points = samedist_row_major(x_cells, x.rows / 2, result.column_count);
  if (!status) status = samedist_witness_evaluate(loaded, points, values, NULL, &error);
  if (!status) {
    static size_t rows[ROWS];
    status = samedist_result_telling_rows(&result, 0, rows, ROWS, &length, &error);
  }
  samedist_witness_free(loaded);
  return status;
}

static void exhaust_test(uint32_t method, size_t counted_columns) {
  uint64_t bound;
  size_t rows = method <= SAMEDIST_ME ? x.rows + y.rows : x.rows;
  size_t columns = is_paired(method) ? 2 * counted_columns : counted_columns;
  CONTEXT("method %u with %zu columns", method, counted_columns);
  SUCCEEDS(samedist_memory_bound(method, rows, columns, &options, &bound, &error));
  peak_bytes = 0;
  exhaust(test, method);
  CHECK(peak_bytes <= bound);
  if (result.witness) exhaust(use_witness, 0);
  if (result.surface) exhaust(use_witness, 1);
  samedist_result_free(&result);
  CHECK(live_bytes == 0);
}

static void start(uint32_t method, size_t rows, size_t columns) {
  x = samedist_row_major(x_cells, rows, columns);
  y = samedist_row_major(y_cells, rows, columns);
  options = default_options();
  options.resamples = 519;
  if (method == SAMEDIST_LOGIT || method == SAMEDIST_ACCURACY) options.epochs = 2;
}

int main(void) {
  static uint64_t clusters[2 * ROWS];
  setenv("RUST_BACKTRACE", "1", 1);
  for (size_t row = 0; row < COUNT(clusters); row++) clusters[row] = row / 2;
  fill_normal(x_cells, COUNT(x_cells), 1);
  fill_normal(y_cells, COUNT(y_cells), 2);
  for (uint32_t method = 0; method < METHODS; method++) {
    start(method, ROWS, COLUMNS);
    exhaust_test(method, COLUMNS);
    start(method, 24, WIDE);
    exhaust_test(method, WIDE);
  }
  const uint32_t each_question[] = {SAMEDIST_MMD, SAMEDIST_LOGIT, SAMEDIST_LKS, SAMEDIST_FSIC};
  for (size_t at = 0; at < COUNT(each_question); at++) {
    start(each_question[at], ROWS, COLUMNS);
    options.automatic_blocks = 1;
    exhaust_test(each_question[at], COLUMNS);
    options.automatic_blocks = 0;
    options.clusters = clusters;
    options.cluster_count = each_question[at] <= SAMEDIST_ME ? 2 * ROWS : ROWS;
    exhaust_test(each_question[at], COLUMNS);
  }

  start(SAMEDIST_LOGIT, ROWS, COLUMNS);
  options.refit = 1;
  options.resamples = 19;
  exhaust_test(SAMEDIST_LOGIT, COLUMNS);
  start(SAMEDIST_LOGIT, 6, 256);
  memcpy(options.image, (size_t[]){16, 16, 1}, sizeof options.image);
  exhaust_test(SAMEDIST_LOGIT, 256);
  start(SAMEDIST_MMD, ROWS, COLUMNS);
  options.bandwidth_rule = SAMEDIST_BANDWIDTH_TRAINED;
  exhaust_test(SAMEDIST_MMD, COLUMNS);
  start(SAMEDIST_FSSD, ROWS, COLUMNS);
  options.resamples = 19;
  exhaust(fit, 2);
  samedist_result_free(&result);
  exhaust(calibrate, 2 * ROWS);

  const char *labels[WIDE];
  for (size_t level = 0; level < COUNT(labels); level++) labels[level] = "label";
  for (size_t row = 0; row < ROWS; row++) x_cells[row] = y_cells[row] = (double)(row % WIDE);
  start(SAMEDIST_ENERGY, ROWS, 1);
  options.columns = &(samedist_column){"kind", labels, COUNT(labels)};
  options.column_count = 1;
  exhaust_test(SAMEDIST_ENERGY, COUNT(labels));
  printf("%zu allocations were refused\n", failed_count);
  CHECK(failed_count > METHODS && unclean_count == 0);
}
