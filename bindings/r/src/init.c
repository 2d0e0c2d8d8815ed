#include "bridge.h"
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

// The detour through a function of no arguments is how C allows this cast without a warning.
#define ROUTINE(name, arguments) {#name, (DL_FUNC)(void (*)(void))name, arguments}

static const R_CallMethodDef routines[] = {
    ROUTINE(new_frame, 3),        ROUTINE(free_frame, 1),   ROUTINE(sample_cells, 1),
    ROUTINE(conform, 2),          ROUTINE(run_test, 4),     ROUTINE(model_scores, 3),
    ROUTINE(evaluate_witness, 2), ROUTINE(memory_bound, 5), ROUTINE(calibrate, 2),
    ROUTINE(describe_monitor, 1), ROUTINE(watch, 4),        ROUTINE(end_stream, 2),
    ROUTINE(accept_change, 2),    ROUTINE(assertion_alpha, 0),
    {NULL, NULL, 0}};

void attribute_visible R_init_samedist(DllInfo *library) {
  R_registerRoutines(library, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
}
