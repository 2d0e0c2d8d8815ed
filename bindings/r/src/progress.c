// Lets Ctrl-C, time limits and the user's callback stop a call, without jumping across the library.
#include "bridge.h"
#include <setjmp.h>

typedef struct {
  SEXP callback;
  samedist_stage stage;
  size_t done, total;
} report;

static SEXP tell_r(void *data) {
  static const char *const stages[] = {"preparing", "training", "resampling"};
  const report *news = data;
  R_CheckUserInterrupt();
  if (Rf_isNull(news->callback)) return R_NilValue;
  SEXP call = PROTECT(Rf_lang4(news->callback, R_NilValue, R_NilValue, R_NilValue));
  SETCADR(call, Rf_mkString(stages[news->stage]));
  SETCADDR(call, Rf_ScalarReal((double)news->done));
  SETCADDDR(call, Rf_ScalarReal((double)news->total));
  Rf_eval(call, R_GlobalEnv);
  UNPROTECT(1);
  return R_NilValue;
}

static void hold_jump(void *landing, Rboolean jumping) {
  if (jumping) longjmp(*(jmp_buf *)landing, 1);
}

int hear_progress(void *context, samedist_stage stage, size_t done, size_t total) {
  listener *heard = context;
  report news = {heard->callback, stage, done, total};
  jmp_buf landing;
  if (heard->jumped) return 1;
  if (setjmp(landing)) return heard->jumped = true;
  R_UnwindProtect(tell_r, &news, hold_jump, &landing, heard->token);
  return 0;
}

void resume(const listener *heard) {
  if (heard->jumped) R_ContinueUnwind(heard->token);
}
