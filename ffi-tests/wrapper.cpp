// What the C++ header adds: views, ownership, lambdas and errors. Built without exceptions too.
#include "check.h"
#include <list>
#include <samedist.hpp>

// Firmware may have no streams. In C++17, nothing else that the header includes brings them in.
#if __cplusplus == 201703L && defined(_GLIBCXX_OSTREAM)
#error "samedist.hpp includes <ostream>"
#endif
#include <sstream>
#include <stdexcept>

using namespace samedist;

static std::vector<double> normal(size_t count, uint64_t seed, double shift = 0) {
  std::vector<double> cells(count);
  fill_normal(cells.data(), count, seed);
  for (double &cell : cells) cell = static_cast<float>(cell + shift);
  return cells;
}

static const std::vector<double> x = normal(200, 1), y = normal(200, 2, 1);

static Options options_for(samedist_method method) {
  Options options;
  options.method = method;
  return options;
}

static void views_agree() {
  std::vector<std::array<float, 2>> rows(100);
  std::vector<double> by_column(200);
  for (size_t at = 0; at < 200; at++) {
    by_column[at % 2 * 100 + at / 2] = rows[at / 2][at % 2] = static_cast<float>(x[at]);
  }
  auto statistic = [](Matrix view) {
    return two_sample(view, {y.data(), 100, 2}, options_for(SAMEDIST_ENERGY))->statistic;
  };
  CHECK(statistic(rows) == statistic({x.data(), 100, 2}));
  CHECK(statistic(rows) == statistic(Matrix::column_major(by_column.data(), 100, 2)));
}

static void results_own_their_memory() {
  std::optional<Result> copy = two_sample(x, y, options_for(SAMEDIST_UME)).value();
  CHECK(copy->rejected && copy->null_distribution().size() == 999 && copy->parts().empty());
  CHECK(copy->row_witness().size() == 400 && copy->locations().size() == 5);
  CHECK(copy->telling_rows(1, 3)->size() == 3 && copy->telling_rows(0, SIZE_MAX)->size() == 200);
  Witness witness = copy->witness(), surface = copy->surface();
  double first = copy->row_witness()[0];
  copy.reset();
  CHECK(std::fabs(witness(x)->front() - first) < 1e-4);
  CHECK(Witness::load(witness.save().value()).value()(x).value() == witness(x).value());
  auto scores = surface.scores(std::array{-1.0, 0.5}).value();
  CHECK(scores[0] > scores[1]);
  CHECK(Witness::load({1, 2, 3}).error().status == SAMEDIST_CORRUPT);
}

static void lambdas_give_scores_and_cancel() {
  auto standard = [](Span<const double> row, Span<double> score) { score[0] = -row[0]; };
  const std::array zero{0.0}, one{1.0};
  Options options = options_for(SAMEDIST_KSD);
  auto result = goodness_of_fit(y, standard, options);
  CHECK(result->rejected);
  CHECK(result->statistic == goodness_of_fit(y, Gaussian{zero, one}, options)->statistic);
  CHECK(goodness_of_fit(Matrix(y.data(), 100, 2), standard).error().column == 1);

  options.progress = [](auto stage, size_t, size_t) { return stage != SAMEDIST_STAGE_RESAMPLING; };
  CHECK(goodness_of_fit(y, standard, options).error().status == SAMEDIST_CANCELLED);
}

static double standard_cdf(double value) { return 0.5 * std::erfc(-value / std::sqrt(2.0)); }

static void the_core_chooses_the_method() {
  CHECK(goodness_of_fit(x, y)->method == SAMEDIST_FIT_AUTO);
  CHECK(independence(x, y, options_for(SAMEDIST_AUTO))->method == SAMEDIST_INDEPENDENCE_AUTO);
  CHECK(goodness_of_fit(x, y, Options().set("locations", 2))->method == SAMEDIST_FSSD);
  CHECK(independence(x, y, Options().set("ridge", 0.1))->method == SAMEDIST_NFSIC);
  auto result = independence(x, x);
  CHECK(result->pairs().size() == 1 && result->pairs()[0].change == SAMEDIST_CHANGE_RISES);
  CHECK(result->directions().empty() && result->columns()[0].strength > 0.9);
}

static void lambdas_give_distribution_functions() {
  CHECK(!goodness_of_fit(x, [](auto value) { return standard_cdf(value); })->rejected);
  CHECK(goodness_of_fit(y, standard_cdf)->columns()[0].change == SAMEDIST_CHANGE_TOO_HIGH);

  // A coin beside a normal number.
  std::vector<std::array<double, 2>> rows, at, below;
  for (size_t row = 0; row < x.size(); row++) {
    double head = y[row] > 1;
    rows.push_back({head, x[row]});
    at.push_back({(head + 1) / 2, standard_cdf(x[row])});
    below.push_back({head / 2, standard_cdf(x[row])});
  }
  Cdf coin = discrete([](double k) { return (k + 1) / 2; });
  auto each = goodness_of_fit(rows, std::vector<Cdf>{coin, standard_cdf});
  CHECK(!each->rejected && each->statistic == goodness_of_fit(rows, CdfValues{at, below})->statistic);
  CHECK(goodness_of_fit(std::vector<int>(50, 1), coin)->rejected);

  Error error = goodness_of_fit(rows, std::vector<Cdf>{coin}).error();
  CHECK(error.status == SAMEDIST_BAD_SHAPE && std::strstr(error.what(), "cdf: there are 1"));
  error = goodness_of_fit(x, [](double value) { return value; }).error();
  CHECK(error.status == SAMEDIST_BAD_VALUE && error.argument == std::string("cdf"));

  // Braces that suit a normal distribution's parameters are still those.
  const std::array zero{0.0}, one{1.0};
  CHECK(!goodness_of_fit(x, {zero, one})->rejected);
}

static void a_score_is_not_asked_for_outside_the_bounds() {
  Options options;
  options.bounds = {{0, -1, INFINITY}};
  auto score = [](auto row, auto gradient) { CHECK(row[0] >= -1), gradient[0] = -row[0]; };
  auto result = goodness_of_fit(x, score, options);
  CHECK(result->rejected && x.at(result->observations()[0].row) < -1);
}

static void errors_are_values() {
  std::vector<double> bad = x;
  bad[3] = INFINITY;
  auto result = two_sample(x, bad);
  CHECK(!result);
  CHECK(std::string(result.error().what()) == "y, row 3, column 0: the value is infinite");
  Options options = options_for(SAMEDIST_LOGIT);
  CHECK(memory_bound(SAMEDIST_MMD, 100, 2).value() < memory_bound(SAMEDIST_MMD, 9000, 2).value());
  options.clusters.emplace();
  CHECK(two_sample(x, y, options).error().argument == std::string("clusters"));
}

template <class T> static std::string printed(const T &value) {
  std::ostringstream stream;
  stream << value;
  return stream.str();
}

static void a_result_prints_the_report_of_the_core() {
  Options options;
  options.columns = {{"speed"}};
  Expected<Result> result = two_sample(x, y, options);
  std::string report = result->report().value();
  CHECK(printed(result) == report && printed(*result) == report && report.back() == '\n');
  CHECK(report.find("the samples differ") != report.npos && report.find("speed") != report.npos);

  const char *text;
  samedist_result raw = *result;
  CHECK(!samedist_result_report(&raw, nullptr, &text, nullptr) && report == text);
  auto failed = independence(x, normal(50, 3));
  CHECK(printed(failed) == failed.error().what() + std::string("\n"));
}

// As a later library would lay them out.
static void lists_with_larger_items_are_read() {
  struct Later {
    samedist_part known;
    double added;
  } const parts[] = {{{0.25, "first", ""}, 1}, {{0.5, "second", ""}, 2}};
  samedist_result raw;
  samedist_result_init(&raw, sizeof raw);
  raw.parts = &parts[0].known;
  raw.part_count = COUNT(parts);
  raw.part_size = sizeof(Later);
  Result result(raw);
  CHECK(result.parts()[1].p_value == 0.5 && result.parts()[1].name == std::string("second"));
}

static void options_are_set_by_name() {
  Options named = options_for(SAMEDIST_LOGIT), fields = named;
  fields.seed = UINT64_MAX;
  fields.alpha = 0.1 + 0.2;
  fields.scale = SAMEDIST_SCALE_NONE;
  fields.hidden = {4, 3};
  fields.epochs = 5;
  fields.resamples = 100000;
  named.set("seed", UINT64_MAX).set("alpha", 0.1 + 0.2).set("scale", "none").set("refit", false);
  named.set("hidden", std::list{4, 3}).set("epochs", 9).set("epochs", 5).set("resamples", 1e5);
  named.alpha = 0.5;
  auto expected = two_sample(x, y, fields), found = two_sample(x, y, named);
  CHECK(found->statistic == expected->statistic && found->alpha == fields.alpha);
  CHECK(found->loss_by_epoch().size() == 5 && found->null_count == expected->null_count);
  CHECK(Options().set("ridge", -5e-324).settings.at("ridge").back() == '5');
  CHECK(Options().set("refit", true).settings.at("refit") == "true");

  CHECK(two_sample(x, y, Options().set("alfa", 0.1)).error().argument == std::string("alfa"));
  Error error = two_sample(x, y, Options().set("scale", std::string("metric"))).error();
  CHECK(error.status == SAMEDIST_BAD_ARGUMENT && error.argument == std::string("scale"));
  auto monitor = Monitor::calibrate(normal(600, 3), Calibration().set("run_length", 100));
  CHECK(monitor && !Monitor::calibrate(normal(600, 3)));
}

static void a_restored_monitor_raises_the_same_alarm() {
  Calibration options;
  options.run_length = 1000;
  options.columns = {{"speed"}, {"load"}};
  std::vector<double> reference = normal(4000, 3), stream = normal(600, 4);
  for (size_t row = 150; row < 300; row++) stream[2 * row + 1] += 3;
  Monitor first = Monitor::calibrate({reference.data(), 2000, 2}, options).value();
  CHECK(!first.until_alarm({stream.data(), 137, 2}).value() && first.rows() == 137);
  CHECK(first.update(std::array{0.0, double(NAN)}).error().column == 1);

  Monitor second = Monitor::load(first.model()).value();
  CHECK(second.restore(first.save().value()).value() == 137);
  Matrix rest(&stream[2 * 137], 300 - 137, 2);
  std::optional<Alarm> alarm = first.until_alarm(rest).value();
  CHECK(alarm && alarm->row >= 150 && alarm->row < 180 && alarm->score > first.threshold());
  CHECK(first.changed() && alarm->moved.at(0).column == 1);
  CHECK(second.moved()->empty());
  CHECK(second.until_alarm(rest).value()->row == alarm->row);

  // The other column moves after the alarm.
  for (int row = 0; row < 60; row++) CHECK(first.update(std::list{-2, 3}));
  std::vector<samedist_moved> moved = first.moved().value();
  CHECK(alarm->moved.size() == 1 && moved.size() == 2);
  CHECK(moved[0].movement == SAMEDIST_MOVED_LOWER && moved[1].movement == SAMEDIST_MOVED_HIGHER);
  CHECK(first.update(std::list{1, 2, 3}).error().status == SAMEDIST_BAD_SHAPE);
  CHECK(Monitor::calibrate(x).error().status == SAMEDIST_TOO_FEW_ROWS);
}

#ifdef SAMEDIST_EXCEPTIONS
template <class Exception, class Body> static std::string thrown_by(Body body) {
  try {
    body();
  } catch (const Exception &exception) {
    return exception.what();
  }
  return "";
}

static void exceptions_arrive_intact() {
  Options options;
  options.progress = [](auto...) -> bool { throw std::range_error("mine"); };
  auto score = [](auto...) { throw std::range_error("mine"); };
  CHECK(thrown_by<std::range_error>([&] { (void)two_sample(x, y, options); }) == "mine");
  CHECK(thrown_by<std::range_error>([&] { (void)goodness_of_fit(x, score); }) == "mine");
  auto cdf = [](double) -> double { throw std::range_error("mine"); };
  CHECK(thrown_by<std::range_error>([&] { (void)goodness_of_fit(x, cdf); }) == "mine");
  auto unpaired = [] { independence(x, normal(50, 3)).value(); };
  CHECK(thrown_by<Error>(unpaired).find("200 rows and y has 50") != std::string::npos);
}
#endif

int main() {
  views_agree();
  results_own_their_memory();
  lambdas_give_scores_and_cancel();
  the_core_chooses_the_method();
  lambdas_give_distribution_functions();
  a_score_is_not_asked_for_outside_the_bounds();
  errors_are_values();
  a_result_prints_the_report_of_the_core();
  lists_with_larger_items_are_read();
  options_are_set_by_name();
  a_restored_monitor_raises_the_same_alarm();
#ifdef SAMEDIST_EXCEPTIONS
  exceptions_arrive_intact();
#endif
}
