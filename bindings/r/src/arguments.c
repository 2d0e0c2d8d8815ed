// R's objects as the library's arguments. What R_alloc gives lasts until .Call returns.
#include "bridge.h"
#include <string.h>

SEXP element(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t at = 0; at < Rf_xlength(names); at++) {
    if (!strcmp(CHAR(STRING_ELT(names, at)), name)) return VECTOR_ELT(list, at);
  }
  return R_NilValue;
}

// Borrows the numbers where they lie. A vector is one column.
samedist_matrix as_matrix(SEXP table) {
  if (TYPEOF(table) != REALSXP) Rf_error("a table of doubles is needed");
  if (!Rf_isMatrix(table)) return samedist_column_major(REAL_RO(table), (size_t)XLENGTH(table), 1);
  return samedist_column_major(REAL_RO(table), (size_t)Rf_nrows(table), (size_t)Rf_ncols(table));
}

const samedist_column *as_columns(SEXP schema, size_t *count) {
  SEXP names = element(schema, "names"), levels = element(schema, "levels");
  *count = (size_t)Rf_xlength(levels);
  samedist_column *columns = (samedist_column *)R_alloc(*count, sizeof *columns);
  for (R_xlen_t at = 0; at < Rf_xlength(levels); at++) {
    SEXP labels = VECTOR_ELT(levels, at);
    size_t label_count = (size_t)Rf_xlength(labels);
    const char **texts =
        Rf_isNull(labels) ? NULL : (const char **)R_alloc(label_count + 1, sizeof *texts);
    for (R_xlen_t level = 0; level < Rf_xlength(labels); level++) {
      texts[level] = Rf_translateCharUTF8(STRING_ELT(labels, level));
    }
    const char *name = at < Rf_xlength(names) ? Rf_translateCharUTF8(STRING_ELT(names, at)) : NULL;
    columns[at] = (samedist_column){name, texts, label_count};
  }
  return columns;
}

void set_fields(void *holder, const field *fields, SEXP list) {
  for (; fields->name; fields++) {
    SEXP given = element(list, fields->name);
    if (Rf_isNull(given)) continue;
    void *place = (char *)holder + fields->offset;
    double value = Rf_asReal(given);
    switch (fields->type) {
    case A_SIZE: *(size_t *)place = value < (double)SIZE_MAX ? (size_t)value : SIZE_MAX - 1; break;
    case A_U32: *(uint32_t *)place = (uint32_t)value; break;
    case A_U64: *(uint64_t *)place = (uint64_t)value; break;
    case A_DOUBLE: *(double *)place = value; break;
    }
  }
}
