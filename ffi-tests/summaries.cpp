// Plans and summaries, through the C++ header.
#include "check.h"
#include <samedist.hpp>

using namespace samedist;

constexpr size_t rows = 600, split = 250;

static std::vector<double> normal(uint64_t seed, double shift) {
  std::vector<double> cells(rows);
  fill_normal(cells.data(), rows, seed);
  for (double &cell : cells) cell += shift;
  return cells;
}

static const std::vector<double> x = normal(1, 0), y = normal(2, 0.5);

static Matrix head(const std::vector<double> &cells) { return {cells.data(), split, 1}; }
static Matrix tail(const std::vector<double> &cells) { return {&cells[split], rows - split, 1}; }

static Summary of_all_rows(const Plan &plan) {
  Summary whole(plan);
  CHECK(whole.add_x(x, 0) && whole.add_y(y, 0));
  return whole;
}

static void shares_add_up_to_the_whole() {
  std::optional<Plan> plan = Plan::two_sample(head(x), rows, rows).value();
  Result whole = of_all_rows(*plan).test().value();
  Summary first(*plan), second(Plan::load(plan->bytes()).value());
  plan.reset();
  CHECK(first.add_x(head(x), 0) && first.add_y(head(y), 0));
  CHECK(second.add_x(tail(x), split) && second.add_y(tail(y), split));

  Summary merged = first, received = first, reduced = first;
  CHECK(merged.merge(second));
  CHECK(received.merge(std::vector<double>(second.numbers().begin(), second.numbers().end())));
  for (size_t at = 0; at < second.numbers().size(); at++) {
    reduced.numbers()[at] += second.numbers()[at];
  }
  CHECK(whole.rejected && whole.method == SAMEDIST_ME && whole.locations().size() == 16);
  CHECK(whole.row_witness().empty() && whole.columns().empty());
  CHECK(whole.report()->find(whole.verdict) != std::string::npos);
  for (const Summary &total : {merged, received, reduced}) {
    CHECK(std::fabs(total.test()->statistic / whole.statistic - 1) < 1e-6);
  }
  CHECK(first.test().error().status == SAMEDIST_BAD_SHAPE);
}

static void a_model_is_tested_from_its_scores() {
  std::vector<double> scores;
  for (double cell : y) scores.push_back(-cell);
  Summary total(Plan::goodness_of_fit(head(y), rows).value());
  total.add_scored(head(y), head(scores), 0).value();
  total.add_scored(tail(y), tail(scores), split).value();
  Options options;
  options.resamples = 99;
  auto result = total.test(options);
  CHECK(result->method == SAMEDIST_FSSD && result->p_value == 0.01);
}

static void mistakes_are_refused() {
  Options options;
  options.seed = 1;
  Summary total = of_all_rows(Plan::two_sample(x, rows, rows).value());
  const Summary before = total, foreign = of_all_rows(*Plan::two_sample(x, rows, rows, options));
  CHECK(total.merge(foreign).error().status == SAMEDIST_MISMATCH);
  CHECK(!total.merge(std::vector<double>(3)));
  CHECK(total.add_x(std::array{0.0, double(INFINITY)}, 0).error().status == SAMEDIST_BAD_VALUE);
  CHECK(total.test()->statistic == before.test()->statistic);
  CHECK(Plan::load({1, 2, 3}).error().status == SAMEDIST_CORRUPT);

  options.method = SAMEDIST_MMD;
  CHECK(Plan::two_sample(x, rows, rows, options).error().argument == std::string("method"));
  CHECK(total.test(options).error().argument == std::string("method"));
  options.method = SAMEDIST_ME;
  CHECK(Plan::two_sample(x, rows, rows, options) && total.test(options));
}

int main() {
  shares_add_up_to_the_whole();
  a_model_is_tested_from_its_scores();
  mistakes_are_refused();
}
