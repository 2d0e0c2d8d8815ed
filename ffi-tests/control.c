// Progress, cancelling at each stage, and calls from many threads.
#include "check.h"
#include <pthread.h>

enum { ROWS = 600, COLUMNS = 3, CALLERS = 8 };
static double x_cells[ROWS * COLUMNS], y_cells[ROWS * COLUMNS];

typedef struct {
  pthread_t caller;
  // Cancels at this call of this stage, counted from 1.
  samedist_stage stop_stage;
  size_t stop_call;
  size_t calls[3];
  bool stopped;
} listener;

static int listen_to(void *held, samedist_stage stage, size_t done, size_t total) {
  listener *state = held;
  CHECK(pthread_equal(pthread_self(), state->caller) && stage < 3 && done <= total);
  // Saying so once is enough.
  bool stop = ++state->calls[stage] == state->stop_call && stage == state->stop_stage;
  state->stopped |= stop;
  return stop;
}

static void cancelling(uint32_t method, size_t threads, uint32_t refit) {
  samedist_matrix x = samedist_row_major(x_cells, ROWS, COLUMNS);
  samedist_matrix y = samedist_row_major(y_cells, ROWS, COLUMNS);
  samedist_result result = {.size = sizeof result};
  samedist_error error = {0};
  samedist_options options = default_options();
  listener whole = {.caller = pthread_self()};
  options.threads = threads;
  options.resamples = refit ? 19 : 199;
  options.refit = refit;
  if (method == SAMEDIST_LOGIT || method == SAMEDIST_ACCURACY) options.epochs = 5;
  options.progress = listen_to;
  options.progress_context = &whole;
  CONTEXT("method %u on %zu threads", method, threads);
  SUCCEEDS(run(method, x, y, &options, &result, &error));
  CHECK(whole.calls[SAMEDIST_STAGE_PREPARING] && whole.calls[SAMEDIST_STAGE_RESAMPLING]);
  CHECK(whole.calls[SAMEDIST_STAGE_TRAINING] || !(result.epoch_count || result.location_count));

  for (samedist_stage stage = 0; stage < 3; stage++) {
    const size_t stops[] = {1, whole.calls[stage] / 2 + 1, whole.calls[stage]};
    for (size_t at = 0; whole.calls[stage] && at < COUNT(stops); at++) {
      listener state = {.caller = pthread_self(), .stop_stage = stage, .stop_call = stops[at]};
      options.progress_context = &state;
      samedist_status status = run(method, x, y, &options, &result, &error);
      CONTEXT("method %u on %zu threads, stage %u, call %zu", method, threads, stage, stops[at]);
      // With several threads, the number of reports varies from run to run.
      CHECK(state.stopped || threads > 1);
      CHECK(status == (state.stopped ? SAMEDIST_CANCELLED : SAMEDIST_OK));
      CHECK(!state.stopped || (isnan(result.p_value) && !result.storage));
    }
  }
  samedist_result_free(&result);
}

typedef struct {
  const samedist_options *options;
  const samedist_witness *witness;
  double found[METHODS][2], witness_values[ROWS];
} job;

static void *run_everything(void *held) {
  job *work = held;
  samedist_matrix x = samedist_row_major(x_cells, 100, COLUMNS);
  samedist_matrix y = samedist_row_major(y_cells, 100, COLUMNS);
  samedist_result result = {.size = sizeof result};
  samedist_error error = {0};
  for (uint32_t method = 0; method < METHODS; method++) {
    SUCCEEDS(run(method, x, y, work->options, &result, &error));
    work->found[method][0] = result.statistic;
    work->found[method][1] = result.p_value;
  }
  SUCCEEDS(samedist_witness_evaluate(work->witness, x, work->witness_values, NULL, &error));
  samedist_result_free(&result);
  return NULL;
}

static void many_callers(void) {
  samedist_options options = default_options();
  samedist_result shared = {.size = sizeof shared};
  samedist_error error = {0};
  SUCCEEDS(samedist_mmd(samedist_row_major(x_cells, 50, COLUMNS),
                        samedist_row_major(y_cells, 50, COLUMNS), NULL, &shared, &error));
  static job alone, jobs[CALLERS];
  pthread_t callers[CALLERS];
  alone = (job){.options = &options, .witness = shared.witness};
  for (size_t at = 0; at < CALLERS; at++) jobs[at] = alone;
  run_everything(&alone);

  options.threads = 3;
  for (size_t at = 0; at < CALLERS; at++) {
    CHECK(!pthread_create(&callers[at], NULL, run_everything, &jobs[at]));
  }
  for (size_t at = 0; at < CALLERS; at++) {
    CHECK(!pthread_join(callers[at], NULL) && !memcmp(&jobs[at], &alone, sizeof alone));
  }
  samedist_result_free(&shared);
}

int main(void) {
  fill_normal(x_cells, COUNT(x_cells), 1);
  fill_normal(y_cells, COUNT(y_cells), 2);
  for (size_t threads = 1; threads <= 3; threads += 2) {
    for (uint32_t method = 0; method < METHODS; method++) cancelling(method, threads, 0);
    cancelling(SAMEDIST_LOGIT, threads, 1);
  }
  many_callers();
}
