// Options by name, and their descriptions.
#include "check.h"

enum { ROWS = 600, COLUMNS = 2 };
static double x_cells[ROWS * COLUMNS], y_cells[ROWS * COLUMNS];
static samedist_matrix x, y;
static samedist_result result = {.size = sizeof result};
static samedist_error error;

static samedist_options with(const samedist_setting *settings, size_t count) {
  samedist_options options = default_options();
  options.settings = settings;
  options.setting_count = count;
  return options;
}

static void agree(uint32_t method, samedist_options fields, samedist_options named) {
  SUCCEEDS(run(method, x, y, &fields, &result, &error));
  const double statistic = result.statistic, p_value = result.p_value;
  SUCCEEDS(run(method, x, y, &named, &result, &error));
  CHECK(result.statistic == statistic && result.p_value == p_value && result.alpha == fields.alpha);
}

static void names_do_what_fields_do(void) {
  const uint32_t widths[] = {7, 3};
  const samedist_setting network[] = {
      {"hidden", "7,3"}, {"epochs", "9"}, {"epochs", "4"}, {"learning_rate", "1e-2"},
      {"alpha", "0.1"},  {"seed", "18446744073709551615"}};
  samedist_options fields = default_options();
  fields.hidden = widths, fields.hidden_count = 2, fields.epochs = 4, fields.learning_rate = 0.01;
  fields.alpha = 0.1, fields.seed = UINT64_MAX;
  agree(SAMEDIST_LOGIT, fields, with(network, COUNT(network)));

  const samedist_setting kernel[] = {{"random_locations", "true"}, {"locations", "3"},
                                     {"bandwidth", "1.7"},         {"scale", "none"}};
  fields = default_options();
  fields.random_locations = 1, fields.location_count = 3, fields.bandwidth = 1.7;
  fields.scale = SAMEDIST_SCALE_NONE;
  agree(SAMEDIST_ME, fields, with(kernel, COUNT(kernel)));
}

static void bad_settings_are_named(void) {
  const samedist_setting bad[] = {
      {"alhpa", "0.1"}, {"alpha", "0,1"},   {"alpha", "NaN"}, {"alpha", NULL},
      {"seed", "-1"},   {"scale", "unit"},  {"refit", "yes"}, {"hidden", "3,"},
      {"image", "28"},  {"threads", "1.5"}, {"ridge", "1"},   {"run_length", "500"}};
  for (size_t at = 0; at < COUNT(bad); at++) {
    const samedist_options options = with(&bad[at], 1);
    FAILS(samedist_mmd(x, y, &options, &result, &error), SAMEDIST_BAD_ARGUMENT, bad[at].name);
    CHECK(!strcmp(error.argument, bad[at].name));
  }
  const samedist_setting unnamed = {NULL, "1"}, blocks = {"block_length", "2"};
  const uint64_t ids[2 * ROWS] = {0};
  samedist_options options = with(&unnamed, 1);
  FAILS(samedist_mmd(x, y, &options, &result, &error), SAMEDIST_BAD_ARGUMENT, "settings: ");
  options = with(NULL, 1);
  FAILS(samedist_mmd(x, y, &options, &result, &error), SAMEDIST_BAD_ARGUMENT, "settings: ");
  options = with(&blocks, 1);
  options.clusters = ids, options.cluster_count = x.rows + y.rows;
  FAILS(samedist_mmd(x, y, &options, &result, &error), SAMEDIST_BAD_ARGUMENT, "not both");
}

// Each default, given as the text that describes it, changes nothing.
static void descriptions_hold_the_defaults(void) {
  samedist_option_description option = {.size = sizeof option};
  size_t index = 0;
  for (;; index++) {
    SUCCEEDS(samedist_option_describe(SAMEDIST_JOB_TEST, index, &option, &error));
    if (!*option.name) break;
    CONTEXT("%s", option.name);
    CHECK(*option.kind && *option.help && strlen(option.help) + 1 < sizeof option.help);
    CHECK(strcmp(option.name, "scale") || !strcmp(option.words, "pooled,none"));
    const samedist_setting setting = {option.name, option.default_value};
    if (*setting.value) agree(SAMEDIST_ENERGY, default_options(), with(&setting, 1));
  }
  CHECK(index > 20);
  FAILS(samedist_option_describe(99, 0, &option, &error), SAMEDIST_BAD_ARGUMENT, "job: ");
}

static void a_calibration_takes_its_own(void) {
  samedist_option_description option = {.size = sizeof option};
  SUCCEEDS(samedist_option_describe(SAMEDIST_JOB_CALIBRATION, 0, &option, &error));
  CHECK(!strcmp(option.name, "run_length") && !strcmp(option.default_value, "2000"));

  const samedist_matrix reference = samedist_row_major(x_cells, ROWS, COLUMNS);
  const samedist_setting settings[] = {{"run_length", "100"}, {"alpha", "0.1"}};
  samedist_calibration options;
  samedist_saved saved;
  SUCCEEDS(samedist_calibration_init(&options, sizeof options));
  options.settings = settings;
  FAILS(samedist_calibrate(reference, &options, &saved, &error), SAMEDIST_TOO_FEW_ROWS, "2000");
  options.setting_count = 2;
  FAILS(samedist_calibrate(reference, &options, &saved, &error), SAMEDIST_BAD_ARGUMENT, "alpha: ");
  options.setting_count = 1;
  SUCCEEDS(samedist_calibrate(reference, &options, &saved, &error));
  samedist_saved_free(&saved);
}

int main(void) {
  fill_normal(x_cells, COUNT(x_cells), 1);
  fill_normal(y_cells, COUNT(y_cells), 2);
  x = samedist_row_major(x_cells, 40, COLUMNS);
  y = samedist_row_major(y_cells, 40, COLUMNS);
  names_do_what_fields_do();
  bad_settings_are_named();
  descriptions_hold_the_defaults();
  a_calibration_takes_its_own();
  samedist_result_free(&result);
}
