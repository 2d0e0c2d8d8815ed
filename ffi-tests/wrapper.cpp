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
  auto model = [](const Calibration &calibration) {
    return Monitor::calibrate(normal(600, 3), calibration)->model();
  };
  Calibration few;
  few.kept_rows = 100;
  CHECK(model(Calibration().set("kept_rows", 100)) == model(few) && model(few) != model({}));
}

static Monitor speed_and_load() {
  Calibration options;
  options.run_length = 1000000;
  options.columns = {{"speed"}, {"load"}};
  return Monitor::calibrate({normal(4000, 3).data(), 2000, 2}, options).value();
}

// 1,200 rows, in which the load is far higher from row 150 to `end`.
static std::vector<double> high_load(size_t end) {
  std::vector<double> stream = normal(2400, 4);
  for (size_t row = 150; row < end; row++) stream[2 * row + 1] += 10;
  return stream;
}

// The rows that the monitor has yet to take.
static Matrix rest(const std::vector<double> &stream, const Monitor &monitor) {
  auto done = static_cast<size_t>(monitor.rows());
  return {stream.data() + 2 * done, stream.size() / 2 - done, 2};
}

static void a_restored_monitor_raises_the_same_alarm() {
  std::vector<double> stream = high_load(1200);
  for (size_t row = 400; row < 1200; row++) stream[2 * row] -= 10;
  Monitor first = speed_and_load();
  CHECK(!first.update(std::array{0.0, double(NAN)}).value());
  CHECK(!first.until_alarm({&stream[2], 151, 2}).value() && first.rows() == 152);
  CHECK(first.update(std::array{0.0, double(INFINITY)}).error().column == 1);

  Monitor second = Monitor::load(first.model()).value();
  CHECK(second.restore(first.save().value()).value() == 152);
  std::optional<Alarm> alarm = first.until_alarm(rest(stream, first)).value();
  CHECK(alarm && alarm->row == 154 && alarm->score > first.threshold());
  CHECK(first.changed() && alarm->moved.size() == 1 && alarm->moved[0].column == 1);
  CHECK(second.moved()->empty());
  CHECK(second.until_alarm(rest(stream, second)).value()->row == alarm->row);

  alarm = first.until_alarm(rest(stream, first)).value();
  CHECK(alarm && alarm->moved.size() == 2 && alarm->moved[1].movement == SAMEDIST_MOVED_HIGHER);
  CHECK(alarm->newly_moved.size() == 1 && alarm->newly_moved[0].movement == SAMEDIST_MOVED_LOWER);
  CHECK(first.update(std::list{1, 2, 3}).error().status == SAMEDIST_BAD_SHAPE);
  CHECK(Monitor::calibrate(normal(99, 3)).error().status == SAMEDIST_TOO_FEW_ROWS);
}

static void a_change_ends_or_is_accepted() {
  std::vector<double> stream = high_load(400);
  Monitor ending = speed_and_load(), accepting = speed_and_load(), cut = speed_and_load();
  CHECK(ending.until_event(rest(stream, ending)).value() && ending.recovered()->empty());
  CHECK(!ending.until_event(rest(stream, ending)).value() && ending.rows() < 1200);
  CHECK(*ending.recovered() == std::vector<size_t>{1} && !ending.changed());

  CHECK(accepting.until_alarm(rest(stream, accepting)).value() && accepting.accept());
  CHECK(!accepting.changed() && accepting.until_alarm(rest(stream, accepting))->value().row >= 400);

  CHECK(!cut.until_alarm({stream.data(), 152, 2}).value() && cut.finish()->value().row == 151);
}

static void a_calibrator_takes_rows_of_any_numbers() {
  std::vector<double> noise = normal(600, 3);
  std::vector<std::array<int, 2>> rows;
  for (size_t at = 0; at < 600; at += 2) {
    rows.push_back({int(500 + 100 * noise[at]), int(100 * noise[at] + 20 * noise[at + 1])});
  }
  Calibrator calibrator = Calibrator::start({2, 300, 300, 2000}).value();
  CHECK(calibrator.add(std::vector{float(rows[0][0]), float(rows[0][1])}));
  CHECK(calibrator.finish().error().status == SAMEDIST_TOO_FEW_ROWS);
  while (size_t left = calibrator.rows_left()) CHECK(calibrator.add(rows[300 - left]));
  Monitor monitor = calibrator.finish().value();
  CHECK(monitor.model() == Monitor::calibrate(rows)->model());
  CHECK(std::abs(monitor.learned(0)->centre - 500) < 25 && !monitor.learned(2));
  CHECK(*monitor.follows(1) == std::vector<size_t>{0});
  CHECK(monitor.description()->find("\ncolumn 2: ") != std::string::npos);
  CHECK(Calibrator::start({2, 300, 0, 2000}).error().argument == std::string("kept_rows"));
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
  a_change_ends_or_is_accepted();
  a_calibrator_takes_rows_of_any_numbers();
#ifdef SAMEDIST_EXCEPTIONS
  exceptions_arrive_intact();
#endif
}
