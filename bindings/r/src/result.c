// A result as a plain list, which holds no pointers and so survives saveRDS and mclapply.
#include "bridge.h"

#define NUMBER(name) NUMBERS(#name, 1, r->name)
#define TEXT(name) TEXTS(#name, 1, r->name)

static SEXP saved(const samedist_witness *witness) {
  samedist_error error = NEW_ERROR;
  size_t length = 0;
  if (!witness) return R_NilValue;
  if (!samedist_witness_save(witness, NULL, 0, &length, &error)) {
    SEXP bytes = Rf_allocVector(RAWSXP, (R_xlen_t)length);
    if (!samedist_witness_save(witness, RAW(bytes), length, &length, &error)) return bytes;
  }
  Rf_error("%s", error.message);
}

static void put_findings(record *list, const samedist_result *r) {
  size_t columns = r->column_count, locations = r->location_count;
  size_t pairs = r->pair_count, directions = r->direction_count;
  TEXTS("column_reading", columns, r->columns[at].reading_text);
  NUMBERS("column_levels", columns, (double)r->columns[at].levels);
  NUMBERS("column_missing", columns, (double)r->columns[at].missing);
  NUMBERS("column_p_value", columns, r->columns[at].p_value);
  TEXTS("column_kind", columns, r->columns[at].change_kind);
  TEXTS("column_change", columns, r->columns[at].change_text);
  NUMBERS("column_strength", columns, r->columns[at].strength);
  NUMBERS("column_distance", columns, r->columns[at].distance);
  NUMBERS("column_group", columns, count_or_na(r->columns[at].group) + 1);
  NUMBERS("pair_first", pairs, (double)r->pairs[at].columns[0] + 1);
  NUMBERS("pair_second", pairs, (double)r->pairs[at].columns[1] + 1);
  NUMBERS("pair_p_value", pairs, r->pairs[at].p_value);
  NUMBERS("pair_strength", pairs, r->pairs[at].strength);
  TEXTS("pair_kind", pairs, r->pairs[at].change_kind);
  TEXTS("pair_change", pairs, r->pairs[at].change_text);
  NUMBERS("direction_weights", directions * columns,
          r->directions[at % directions].weights[at / directions]);
  NUMBERS("direction_p_value", directions, r->directions[at].p_value);
  TEXTS("direction_kind", directions, r->directions[at].change_kind);
  TEXTS("direction_change", directions, r->directions[at].change_text);
  NUMBERS("location_point", locations * columns,
          r->locations[at % locations].point[at / locations]);
  NUMBERS("location_witness", locations, r->locations[at].witness);
  NUMBERS("location_score", locations, r->locations[at].score);
  NUMBERS("location_column", locations, count_or_na(r->locations[at].column) + 1);
  TEXTS("location_meaning", locations, r->locations[at].meaning_text);
  TEXTS("part_name", r->part_count, r->parts[at].name);
  TEXTS("part_description", r->part_count, r->parts[at].description);
  NUMBERS("part_p_value", r->part_count, r->parts[at].p_value);
  TEXTS("observation_kind", r->observation_count, r->observations[at].kind);
  NUMBERS("observation_column", r->observation_count, count_or_na(r->observations[at].column) + 1);
  NUMBERS("observation_row", r->observation_count, count_or_na(r->observations[at].row) + 1);
  TEXTS("observation_text", r->observation_count, r->observations[at].text);
  TEXTS("notes", r->note_count, r->notes[at].text);
}

// The standouts are listed group after group.
static void put_groups(record *list, const samedist_result *r) {
  size_t groups = r->group_count, count = 0;
  NUMBERS("group_rows", groups, (double)r->groups[at].rows);
  NUMBERS("group_effective_rows", groups, r->groups[at].effective_rows);
  NUMBERS("group_p_value", groups, r->groups[at].p_value);
  NUMBERS("group_column_count", groups, (double)r->groups[at].column_count);

  for (size_t group = 0; group < groups; group++) count += r->groups[group].column_count;
  samedist_standout *all = (samedist_standout *)R_alloc(count + 1, sizeof *all), *next = all;
  for (size_t group = 0; group < groups; group++) {
    const samedist_group *own = &r->groups[group];
    for (size_t at = 0; at < own->column_count; at++) *next++ = own->columns[at];
  }
  NUMBERS("standout_column", count, (double)all[at].column + 1);
  NUMBERS("standout_p_value", count, all[at].p_value);
  TEXTS("standout_kind", count, all[at].change_kind);
  TEXTS("standout_change", count, all[at].change_text);

  NUMBERS("design_pairs", 1, (double)r->design.pairs);
  NUMBERS("design_strata", 1, (double)r->design.strata);
  put(list, "design_matched", Rf_ScalarLogical(r->design.matched));
  put(list, "design_weighted", Rf_ScalarLogical(r->design.weighted));
}

static void put_distance(record *list, const samedist_result *r) {
  const int within[] = {[SAMEDIST_TOLERANCE_UNDECIDED] = NA_LOGICAL,
                        [SAMEDIST_TOLERANCE_WITHIN] = TRUE,
                        [SAMEDIST_TOLERANCE_BEYOND] = FALSE};
  const char *const checks[] = {[SAMEDIST_CHECK_FAILED] = "failed",
                                [SAMEDIST_CHECK_PASSED] = "passed",
                                [SAMEDIST_CHECK_POWERLESS] = "powerless"};
  NUMBER(distance);
  NUMBER(tolerance);
  NUMBER(rows_to_decide);
  NUMBERS("distance_interval", 2, r->distance_interval[at]);
  NUMBERS("distance_column", 1, count_or_na(r->distance_column) + 1);
  NUMBERS("distance_groups", 2, count_or_na(r->distance_groups[at]) + 1);
  put(list, "within_tolerance", Rf_ScalarLogical(within[r->within_tolerance]));
  TEXTS("check", 1, checks[r->check]);
}

SEXP outcome_to_list(void *held_outcome) {
  const outcome *found = held_outcome;
  const samedist_result *r = &found->result;
  size_t rows = r->rows[0] + r->rows[1];
  record held = new_record(100), *list = &held;
  PROTECT(list->values);
  NUMBER(p_value);
  NUMBER(statistic);
  NUMBER(threshold);
  NUMBER(p_floor);
  NUMBER(alpha);
  NUMBER(biased_statistic);
  NUMBER(bandwidth);
  NUMBER(y_bandwidth);
  NUMBER(auc);
  NUMBER(total_variation);
  TEXTS("report", 1, found->report);
  TEXT(verdict);
  TEXT(method_name);
  TEXT(title);
  TEXT(statistic_name);
  TEXT(instruction_set);
  NUMBERS("auc_interval", 2, r->auc_interval[at]);
  NUMBERS("rows", 2, (double)r->rows[at]);
  if (r->group_count) {
    NUMBERS("effective_rows", r->group_count, r->groups[at].effective_rows);
  } else {
    NUMBERS("effective_rows", r->rows[1] ? 2 : 1, r->effective_rows[at]);
  }
  NUMBERS("block_length", 1, count_or_na(r->block_length));
  put(list, "rejected", Rf_ScalarLogical(r->rejected));
  put(list, "at_floor", Rf_ScalarLogical(r->at_floor));
  put(list, "null_distribution", doubles(r->null_distribution, r->null_count));
  put(list, "loss_by_epoch", doubles(r->loss_by_epoch, r->epoch_count));
  put(list, "row_witness", doubles(r->row_witness, rows));
  put(list, "row_weights", doubles(r->row_weights, rows));
  size_t flags = r->row_tested ? rows : 0;
  int *tested = LOGICAL(put(list, "row_tested", Rf_allocVector(LGLSXP, (R_xlen_t)flags)));
  for (size_t row = 0; row < flags; row++) tested[row] = r->row_tested[row];
  put(list, "witness", saved(r->witness));
  put(list, "surface", saved(r->surface));
  put_findings(list, r);
  put_groups(list, r);
  put_distance(list, r);
  SEXP whole = finish(list);
  UNPROTECT(1);
  return whole;
}
