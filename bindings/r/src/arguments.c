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

const char *const kind_names[] = {
    [SAMEDIST_KIND_NUMBERS] = "numbers",
    [SAMEDIST_KIND_LABELS] = "categories",
    [SAMEDIST_KIND_TIMES] = "times",
    [SAMEDIST_KIND_DURATIONS] = "durations",
    [SAMEDIST_KIND_TIMES_OF_DAY] = "times of day",
    [SAMEDIST_KIND_UNREADABLE] = "unreadable",
};

// NULL for NA, and past the end.
static const char *text_at(SEXP texts, R_xlen_t at) {
  if (at >= Rf_xlength(texts) || STRING_ELT(texts, at) == NA_STRING) return NULL;
  return Rf_translateCharUTF8(STRING_ELT(texts, at));
}

static SEXP item_at(SEXP list, R_xlen_t at) {
  return at < Rf_xlength(list) ? VECTOR_ELT(list, at) : R_NilValue;
}

static uint32_t as_kind(const char *name) {
  if (!name) return SAMEDIST_KIND_NUMBERS;
  for (uint32_t kind = 0; kind < sizeof kind_names / sizeof *kind_names; kind++) {
    if (!strcmp(name, kind_names[kind])) return kind;
  }
  return SAMEDIST_KIND_UNREADABLE;
}

samedist_field *as_fields(SEXP schema, size_t *count) {
  SEXP names = element(schema, "names"), kinds = element(schema, "kinds");
  SEXP levels = element(schema, "levels"), units = element(schema, "units");
  R_xlen_t width = Rf_xlength(Rf_isNull(kinds) ? names : kinds);
  samedist_field *fields = (samedist_field *)R_alloc((size_t)width, sizeof *fields);
  for (R_xlen_t at = 0; at < width; at++) {
    SEXP labels = item_at(levels, at);
    R_xlen_t label_count = Rf_xlength(labels);
    const char **texts = (const char **)R_alloc((size_t)label_count, sizeof *texts);
    for (R_xlen_t level = 0; level < label_count; level++) texts[level] = text_at(labels, level);
    fields[at] = (samedist_field){.name = text_at(names, at),
                                  .unit = text_at(units, at),
                                  .labels = texts,
                                  .label_count = (size_t)label_count,
                                  .kind = as_kind(text_at(kinds, at))};
  }
  *count = (size_t)width;
  return fields;
}

samedist_table as_table(SEXP list) {
  SEXP cells = element(list, "cells"), values = element(list, "values");
  samedist_table table = {.size = sizeof table,
                          .source = text_at(element(list, "source"), 0),
                          .rows = (size_t)Rf_asReal(element(list, "rows")),
                          .field_size = sizeof(samedist_field)};
  samedist_field *fields = as_fields(list, &table.field_count);
  for (R_xlen_t at = 0; at < (R_xlen_t)table.field_count; at++) {
    SEXP column = item_at(values, at);
    if (Rf_isNull(column)) continue;
    // The library trusts the length, and a malformed data frame may not have it.
    if ((size_t)XLENGTH(column) != table.rows) Rf_error("the columns have different lengths");
    fields[at].values = REAL_RO(column);
  }
  table.fields = fields;
  if (!Rf_isNull(cells)) table.cells = as_matrix(cells);
  return table;
}

const samedist_setting *as_settings(SEXP texts, size_t *count) {
  SEXP names = PROTECT(Rf_getAttrib(texts, R_NamesSymbol));
  *count = (size_t)Rf_xlength(texts);
  samedist_setting *settings = (samedist_setting *)R_alloc(*count, sizeof *settings);
  for (R_xlen_t at = 0; at < Rf_xlength(texts); at++) {
    settings[at] = (samedist_setting){text_at(names, at), text_at(texts, at)};
  }
  UNPROTECT(1);
  return settings;
}
