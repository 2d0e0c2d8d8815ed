// Building R's objects.
#include "bridge.h"
#include <string.h>

record new_record(R_xlen_t most) {
  record list = {PROTECT(Rf_allocVector(VECSXP, most)), 0};
  Rf_setAttrib(list.values, R_NamesSymbol, Rf_allocVector(STRSXP, most));
  UNPROTECT(1);
  return list;
}

SEXP put(record *list, const char *name, SEXP value) {
  SET_VECTOR_ELT(list->values, list->count, value);
  SET_STRING_ELT(Rf_getAttrib(list->values, R_NamesSymbol), list->count++, Rf_mkChar(name));
  return value;
}

SEXP finish(record *list) { return Rf_xlengthgets(list->values, list->count); }

double or_na(double value) { return ISNAN(value) ? NA_REAL : value; }

double count_or_na(size_t count) { return count == SAMEDIST_NONE ? NA_REAL : (double)count; }

SEXP text_or_na(const char *text) { return text && *text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING; }

SEXP doubles(const double *values, size_t count) {
  SEXP vector = Rf_allocVector(REALSXP, values ? (R_xlen_t)count : 0);
  if (XLENGTH(vector)) memcpy(REAL(vector), values, count * sizeof *values);
  return vector;
}

SEXP failure(samedist_status status, const samedist_error *error) {
  record list = new_record(5);
  PROTECT(list.values);
  put(&list, "message", Rf_ScalarString(Rf_mkCharCE(error->message, CE_UTF8)));
  put(&list, "status", Rf_ScalarInteger(status));
  put(&list, "argument", Rf_mkString(error->argument));
  put(&list, "row", Rf_ScalarReal(count_or_na(error->row)));
  put(&list, "column", Rf_ScalarReal(count_or_na(error->column)));
  Rf_setAttrib(list.values, R_ClassSymbol, Rf_mkString("samedist_failure"));
  UNPROTECT(1);
  return list.values;
}
