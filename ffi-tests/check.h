// What the C and C++ tests share: assertions, seeded data, and every method behind one call.
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <samedist.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
// The header of release 0.1.0 lacks this macro, and the last two methods.
#ifdef SAMEDIST_ITEM
#define METHODS (SAMEDIST_INDEPENDENCE_AUTO + 1u)
#else
#define METHODS (SAMEDIST_HSIC + 1u)
#endif

// Printed with a failure, to say which turn of a loop it was.
static char context[400];

static inline void check(bool holds, const char *claim, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n  %s\n", file, line, claim, context);
  exit(1);
}
#define CHECK(claim) check(!!(claim), #claim, __FILE__, __LINE__)
#define CONTEXT(...) snprintf(context, sizeof context, __VA_ARGS__)

// These two read a `samedist_error error` that is in scope.
#define SUCCEEDS(call) check((call) == SAMEDIST_OK, error.message, __FILE__, __LINE__)
#define FAILS(call, status, words)                                                                 \
  check((call) == (status) && strstr(error.message, words), error.message, __FILE__, __LINE__)

static inline double uniform(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return ((double)(*state >> 11) + 0.5) / 9007199254740992.0;
}

static inline void fill_normal(double *cells, size_t count, uint64_t seed) {
  seed *= 0x9E3779B97F4A7C15u;
  for (size_t at = 0; at < count; at++) {
    double radius = sqrt(-2 * log(uniform(&seed)));
    cells[at] = radius * cos(6.283185307179586 * uniform(&seed));
  }
}

static inline samedist_options default_options(void) {
  samedist_options options;
  CHECK(samedist_options_init(&options, sizeof options) == SAMEDIST_OK);
  return options;
}

static inline bool takes_a_model(uint32_t method) {
#ifdef SAMEDIST_ITEM
  if (method == SAMEDIST_FIT_AUTO) return true;
#endif
  return method >= SAMEDIST_FSSD && method <= SAMEDIST_LKS;
}

static inline bool is_paired(uint32_t method) {
  return method >= SAMEDIST_NFSIC && !takes_a_model(method);
}

// A samedist_question.
static inline uint32_t question_of(uint32_t method) {
  return is_paired(method) ? 2 : takes_a_model(method);
}

// Calls the method's own entry point. For a model, `y` is the scores.
static inline samedist_status run(uint32_t method, samedist_matrix x, samedist_matrix y,
                                  const samedist_options *options, samedist_result *result,
                                  samedist_error *error) {
  samedist_status (*const entries[METHODS])(samedist_matrix, samedist_matrix,
                                            const samedist_options *, samedist_result *,
                                            samedist_error *) = {
      samedist_auto, samedist_logit, samedist_accuracy, samedist_mmd, samedist_energy,
      samedist_ume,  samedist_me,    samedist_fssd,     samedist_ksd, samedist_lks,
      samedist_nfsic, samedist_fsic, samedist_hsic,
#ifdef SAMEDIST_ITEM
      samedist_fit_auto, samedist_independence_auto,
#endif
  };
  return entries[method](x, y, options, result, error);
}

#endif
