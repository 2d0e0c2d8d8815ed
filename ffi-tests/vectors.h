// Reads tests/vectors/vectors.txt, whose first lines describe it. For both C and C++.
#ifndef VECTORS_H
#define VECTORS_H

#include "check.h"

enum { MOST_LINES = 4096, MOST_WORDS = 65536 };

// Each line is a list of words that ends in NULL. A blank line is an empty list.
typedef char **line;
static line lines[MOST_LINES];
static size_t line_count;

static inline void read_vectors(const char *path) {
  static char text[1 << 18], *words[MOST_WORDS];
  FILE *file = path ? fopen(path, "r") : NULL;
  CHECK(file && fread(text, 1, sizeof text - 1, file) && feof(file) && !fclose(file));
  size_t count = 0;
  for (char *start = text, *end; (end = strchr(start, '\n')); start = end + 1) {
    *end = 0;
    CHECK(line_count + 1 < MOST_LINES && count + strlen(start) < MOST_WORDS);
    lines[line_count++] = &words[count];
    for (char *word = strtok(start, " "); (words[count++] = word);) word = strtok(NULL, " ");
  }
  lines[line_count] = &words[count];
}

static inline bool is(const char *word, const char *other) { return word && !strcmp(word, other); }
static inline size_t whole(const char *word) { return (size_t)strtoull(word, NULL, 10); }

// The values after `key` in a block, or NULL.
static inline line values_of(const line *block, const char *key) {
  while (**block && !is(**block, key)) block++;
  return **block ? *block + 1 : NULL;
}

// The table of this name, or one with no data.
static inline samedist_matrix table(const char *name) {
  static double cells[1 << 16];
  static size_t used;
  for (size_t at = 0; at < line_count; at++) {
    if (!is(lines[at][0], "table") || !is(lines[at][1], name)) continue;
    size_t first = used, rows = 0;
    for (; *lines[at + 1 + rows]; rows++) {
      for (line word = lines[at + 1 + rows]; *word; word++) {
        CHECK(used < COUNT(cells));
        cells[used++] = atof(*word);
      }
    }
    return samedist_row_major(cells + first, rows, (used - first) / rows);
  }
  return samedist_row_major(NULL, 0, 0);
}

static inline void set_bandwidth(const char *word, uint32_t *rule, double *value) {
  if (is(word, "median")) *rule = SAMEDIST_BANDWIDTH_MEDIAN;
  else if (is(word, "trained")) *rule = SAMEDIST_BANDWIDTH_TRAINED;
  else *value = atof(word);
}

// Sets the options that are plain fields in both languages.
static inline void set_fields(const line *block, samedist_options *o) {
  for (; **block; block++) {
    const char *key = (*block)[0], *word = (*block)[1];
    if (is(key, "seed")) o->seed = strtoull(word, NULL, 10);
    if (is(key, "alpha")) o->alpha = atof(word);
    if (is(key, "resamples")) o->resamples = whole(word);
    if (is(key, "threads")) o->threads = whole(word);
    if (is(key, "memory_limit")) o->memory_limit = whole(word);
    if (is(word, "portable")) o->instruction_set = SAMEDIST_INSTRUCTIONS_PORTABLE;
    if (is(key, "scale") && is(word, "none")) o->scale = SAMEDIST_SCALE_NONE;
    if (is(word, "asymptotic")) o->null = SAMEDIST_NULL_ASYMPTOTIC;
    if (is(key, "bandwidth")) set_bandwidth(word, &o->bandwidth_rule, &o->bandwidth);
    if (is(key, "y_bandwidth")) set_bandwidth(word, &o->y_bandwidth_rule, &o->y_bandwidth);
    if (is(word, "imq")) o->kernel = SAMEDIST_KERNEL_IMQ;
    if (is(word, "gaussian")) o->kernel = SAMEDIST_KERNEL_GAUSSIAN;
    if (is(key, "locations") && whole(word)) o->location_count = whole(word);
    if (is(key, "locations")) o->locations = table(word);
    if (is(key, "random_locations")) o->random_locations = 1;
    if (is(key, "ridge")) o->ridge = atof(word);
    if (is(key, "training_share")) o->training_share = atof(word);
    if (is(key, "refit")) o->refit = 1;
    if (is(key, "epochs")) o->epochs = whole(word);
    if (is(key, "batch")) o->batch = whole(word);
    if (is(key, "learning_rate")) o->learning_rate = atof(word);
    for (int at = 0; is(key, "image") && at < 3; at++) o->image[at] = whole((*block)[at + 1]);
    if (is(key, "block_length") && is(word, "auto")) o->automatic_blocks = 1;
    if (is(key, "block_length") && whole(word)) o->block_length = whole(word);
  }
}

// Writes the point that the witness is checked at, and returns its length.
static inline size_t first_row(const line *block, uint32_t method, double point[256]) {
  size_t length = 0;
  for (int side = 0; side <= is_paired(method); side++) {
    samedist_matrix cells = table(*values_of(block, side ? "y" : "x"));
    CHECK(length + cells.columns <= 256);
    memcpy(point + length, cells.data, cells.columns * sizeof(double));
    length += cells.columns;
  }
  return length;
}

static inline void check_refusal(const line *block, const samedist_error *error) {
  line argument = values_of(block, "refuse");
  check(argument && is(*argument, error->argument), error->message, __FILE__, __LINE__);
}

static inline double field(const char *name, size_t at, const samedist_result *r, double witness) {
  double tested = 0;
  for (size_t row = 0; row < r->rows[0] + r->rows[1]; row++) tested += r->row_tested[row];
  CHECK(at < r->column_count);
  if (is(name, "statistic")) return r->statistic;
  if (is(name, "p_value")) return r->p_value;
  if (is(name, "threshold")) return r->threshold;
  if (is(name, "tested_rows")) return tested;
  if (is(name, "witness")) return witness;
  if (is(name, "location")) return r->locations[0].point[at];
  CHECK(is(name, "column_p_values"));
  return r->columns[at].p_value;
}

static inline void check_result(const line *block, const samedist_result *result, double witness) {
  const char *name = (*block)[1];
  CHECK(values_of(block, "expect"));
  for (; **block; block++) {
    for (size_t at = 0; is(**block, "expect") && (*block)[3 + at]; at++) {
      double found = field((*block)[1], at, result, witness), expected = atof((*block)[3 + at]);
      CONTEXT("%s: %s is %g, not %g", name, (*block)[1], found, expected);
      CHECK(found == expected || fabs(found - expected) <= atof((*block)[2]));
    }
  }
}

static inline void each_case(const char *path, void (*test)(const line *, uint32_t)) {
  uint32_t method, methods_seen = 0;
  read_vectors(path);
  for (size_t at = 0; at < line_count; at++) {
    if (!is(lines[at][0], "case")) continue;
    CONTEXT("%s", lines[at][1]);
    const char *name = *values_of(&lines[at], "method");
    uint32_t question = values_of(&lines[at], "paired") ? 2 : !values_of(&lines[at], "y");
#ifdef SAMEDIST_ITEM
    CHECK(!samedist_choose_method(question, name, NULL, &method, NULL));
#else
    CHECK(!samedist_method_from_name(name, &method, NULL));
    if (question_of(method) != question) continue;
#endif
    test(&lines[at], method);
    methods_seen |= 1u << method;
  }
  CHECK(methods_seen == (1u << METHODS) - 1);
}

#endif
