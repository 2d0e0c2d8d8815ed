// Designs and assertions through the C++ header. Built without exceptions too.
#include "check.h"
#include <samedist.hpp>

using namespace samedist;

enum { ROWS = 200 };

static std::vector<double> normal(uint64_t seed, double shift = 0) {
  std::vector<double> cells(ROWS);
  fill_normal(cells.data(), ROWS, seed);
  for (double &cell : cells) cell += shift;
  return cells;
}

static const std::vector<double> x = normal(1), alike = normal(2), shifted = normal(3, 1);

static void groups_come_in_braces_or_a_container() {
  Result result = *groups({x, shifted, alike});
  CHECK(result.groups().size() == 3 && result.row_witness().empty());
  const Group &odd = result.groups()[1];
  CHECK(odd.rows == ROWS && odd.columns.size() == 1 && odd.columns[0].change == SAMEDIST_CHANGE_HIGHER);

  std::vector<std::vector<double>> chains{x, shifted, alike};
  CHECK(groups(chains)->statistic == result.statistic);
  CHECK(groups({x, alike})->statistic == two_sample(x, alike)->statistic);
  chains.resize(1);
  CHECK(!strcmp(groups(chains).error().argument, "samples"));
}

static void options_own_the_design() {
  Options paired, weighted, given;
  std::vector<int> kinds;
  uint64_t state = 1;
  for (unsigned row = 0; row < 2 * ROWS; row++) {
    paired.pairs.push_back(row % ROWS);
    weighted.weights.push_back(1 + uniform(&state));
    kinds.push_back(static_cast<int>(3 * uniform(&state)));
  }
  given.given = kinds;
  given.given_columns = {{"kind", {{"nut", "bolt", "washer"}}}};
  CHECK(two_sample(x, alike, paired)->design.pairs == ROWS);
  CHECK(two_sample(x, alike, Options().set("paired", true))->design.pairs == ROWS);
  CHECK(two_sample(x, alike, weighted)->row_weights().size() == 2 * ROWS);
  CHECK(two_sample(x, alike, given)->design.strata == 3);
  CHECK(two_sample(x, alike)->row_weights().empty());
}

static void assertions_follow_the_check() {
  Check same = same_distribution(x, alike), different = same_distribution({x, alike, shifted});
  CHECK(same && same.result()->alpha == SAMEDIST_ASSERTION_ALPHA);
  CHECK(!different && different.message() == *different.result()->report());
  CHECK(same_distribution(x, shifted, AssertionOptions().set("tolerance", 0.9)));
  CHECK(!same_distribution(x, alike, AssertionOptions().set("tolerance", 0.01)));

  Check few = same_distribution({x.data(), 4, 1}, {alike.data(), 4, 1});
  CHECK(!few && few.result()->check == SAMEDIST_CHECK_POWERLESS);
  Check refused = same_distribution(x, {alike.data(), ROWS / 2, 2});
  CHECK(!refused && refused.message() == refused.result().error().what());

  assert_same_distribution(x, alike);
#ifdef SAMEDIST_EXCEPTIONS
  std::string thrown;
  try {
    assert_same_distribution({x, alike, shifted});
  } catch (const AssertionFailure &failure) {
    thrown = failure.what();
  }
  CHECK(thrown == different.message());
#endif
}

int main() {
  groups_come_in_braces_or_a_container();
  options_own_the_design();
  assertions_follow_the_check();
}
