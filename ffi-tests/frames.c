// Typed tables, their frames and the report, from C.
#include "check.h"

enum { ROWS = 40 };
static samedist_error error = {.first_index = 1};
static double days[ROWS], sizes[ROWS], arms[ROWS], towns[ROWS];
static const char *const arm_labels[] = {"new", "old"}, *const town_labels[] = {"Oslo", NULL, "bern"};

static samedist_table table_of(const char *source, const samedist_field *fields, size_t count) {
  return (samedist_table){.size = sizeof(samedist_table), .source = source, .rows = ROWS,
                          .fields = fields, .field_count = count, .field_size = sizeof *fields};
}

static samedist_options with(const samedist_setting *settings, size_t count) {
  samedist_options options = default_options();
  options.settings = settings;
  options.setting_count = count;
  return options;
}

static const samedist_field mixed[] = {
    {.name = "when", .kind = SAMEDIST_KIND_TIMES, .values = days},
    {.name = "arm", .kind = SAMEDIST_KIND_LABELS, .values = arms, .labels = arm_labels, .label_count = 2},
    {.name = "size", .unit = "mm", .values = sizes},
    {.name = "town", .kind = SAMEDIST_KIND_LABELS, .values = towns, .labels = town_labels, .label_count = 3},
    {.name = "tags", .kind = SAMEDIST_KIND_UNREADABLE},
};

static void groups_are_tested_and_reported(void) {
  samedist_setting settings[] = {{"by", "arm"}, {"groups", "old"}, {"groups", "new"}, {"resamples", "99"}, {"exclude", "tags"}};
  samedist_options options = with(settings, COUNT(settings) - 1);
  samedist_table table = table_of("data", mixed, COUNT(mixed));
  const samedist_table *tables[] = {&table};
  samedist_frame frame = {.size = sizeof frame};
  samedist_result result = {.size = sizeof result};
  FAILS(samedist_frame_new(tables, 1, SAMEDIST_STACKED, &options, &frame, &error), SAMEDIST_BAD_VALUE, "data: column \"tags\"");
  CHECK(error.column == 5 && !strcmp(error.argument, "data") && !frame.samples);
  FAILS(samedist_frame_test(&frame, NULL, NULL, NULL, &result, &error), SAMEDIST_BAD_ARGUMENT, "frame: it is empty");

  options.setting_count++;
  SUCCEEDS(samedist_frame_new(tables, 1, SAMEDIST_STACKED, &options, &frame, &error));
  CHECK(frame.sample_count == 2 && !strcmp(frame.samples[0].name, "old") && frame.samples[0].row_numbers[0] == 2);
  CHECK(frame.left_out_count == 1 && !strcmp(frame.left_out[0].name, "when"));
  const samedist_field *town = SAMEDIST_ITEM(samedist_field, frame.fields, frame.field_size, 1);
  CHECK(frame.field_count == 2 && town->label_count == 2 && !strcmp(town->labels[1], "bern"));

  const char *report;
  SUCCEEDS(samedist_frame_test(&frame, NULL, NULL, &options, &result, &error));
  CHECK(result.rejected && result.null_count == 99 && result.columns[0].change == SAMEDIST_CHANGE_LOWER);
  CHECK(!strcmp(SAMEDIST_ITEM(samedist_column_report, result.columns, result.column_size, 1)->name, "town"));
  SUCCEEDS(samedist_result_report(&result, &frame, &report, &error));
  CHECK(strstr(report, "arm = old: 20 rows") && strstr(report, "(median: X") && strstr(report, "dates or times: when"));
  SUCCEEDS(samedist_result_report(&result, NULL, &report, &error));
  CHECK(strstr(report, "size  p = ") && !strstr(report, "median"));

  // New rows, whose columns come in another order.
  samedist_field later[] = {mixed[3], mixed[0], mixed[2]};
  samedist_table rows = table_of("rows", later, COUNT(later));
  double cells[2 * ROWS];
  size_t positions[2];
  SUCCEEDS(samedist_table_conform(&rows, frame.fields, 2, frame.field_size, cells, positions, &error));
  CHECK(positions[0] == 2 && positions[1] == 0 && cells[2] == sizes[1] && isnan(cells[3]) && cells[5] == 1);
  later[2].unit = "cm";
  FAILS(samedist_table_conform(&rows, frame.fields, 2, frame.field_size, cells, NULL, &error), SAMEDIST_BAD_VALUE, "\"cm\"");
  FAILS(samedist_table_conform(&rows, frame.fields, 2, 8, cells, NULL, &error), SAMEDIST_BAD_ARGUMENT, "sizeof");

  // A frame can be made again once it is freed, and is then no longer the result's.
  table = table_of("one", &mixed[2], 1);
  FAILS(samedist_frame_new(tables, 1, SAMEDIST_STACKED, NULL, &frame, &error), SAMEDIST_BAD_ARGUMENT, "free it first");
  samedist_frame_free(&frame);
  SUCCEEDS(samedist_frame_new(tables, 1, SAMEDIST_STACKED, NULL, &frame, &error));
  FAILS(samedist_result_report(&result, &frame, &report, &error), SAMEDIST_MISMATCH, "frame");
  samedist_model normal = {.size = sizeof normal, .components = 1};
  SUCCEEDS(samedist_frame_test(&frame, "lks", &normal, &options, &result, &error));
  SUCCEEDS(samedist_result_report(&result, &frame, &report, &error));
  CHECK(strstr(report, "a normal distribution, fitted"));
  samedist_frame_free(&frame);
  samedist_result_free(&result);
}

static void matrices_are_not_copied(void) {
  samedist_table x = {.size = sizeof x, .source = "x", .cells = samedist_row_major(sizes, ROWS, 1)}, y = x;
  y.cells = samedist_row_major(arms, ROWS, 1);
  const samedist_table *tables[] = {&x, &y};
  samedist_frame frame = {.size = sizeof frame};
  samedist_result framed = {.size = sizeof framed}, plain = {.size = sizeof plain};
  SUCCEEDS(samedist_frame_new(tables, 2, SAMEDIST_SIDE_BY_SIDE, NULL, &frame, &error));
  CHECK(frame.samples[0].cells.data == sizes && frame.samples[1].cells.data == arms);
  SUCCEEDS(samedist_frame_test(&frame, "hsic", NULL, NULL, &framed, &error));
  SUCCEEDS(samedist_hsic(x.cells, y.cells, NULL, &plain, &error));
  CHECK(framed.statistic == plain.statistic && framed.p_value == plain.p_value);
  samedist_frame_free(&frame);
  samedist_result_free(&framed);
  samedist_result_free(&plain);
}

static void clusters_are_numbered_in_order(void) {
  uint64_t clusters[ROWS];
  samedist_table labels = table_of("clusters", &mixed[1], 1);
  SUCCEEDS(samedist_clusters(&labels, clusters, &error));
  CHECK(clusters[0] == 0 && clusters[1] == 1 && clusters[2] == 0);
  labels.fields = &mixed[3];
  FAILS(samedist_clusters(&labels, clusters, &error), SAMEDIST_BAD_VALUE, "row 2, column \"town\": the label is missing");
}

int main(void) {
  fill_normal(sizes, ROWS, 1);
  for (size_t row = 0; row < ROWS; row++) {
    days[row] = 1.7e9 + 86400.0 * (double)row;
    arms[row] = (double)(row % 2);
    towns[row] = (double)(row % 3);
    sizes[row] += 3 * arms[row];
  }
  groups_are_tested_and_reported();
  matrices_are_not_copied();
  clusters_are_numbered_in_order();
}
