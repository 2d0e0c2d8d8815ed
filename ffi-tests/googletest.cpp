// An assertion inside GoogleTest, whose failure must carry the report.
#include "check.h"
#include <gtest/gtest-spi.h>
#include <samedist.hpp>

TEST(Assertion, PassesOrShowsTheReport) {
  std::vector<double> x(200), y(200);
  fill_normal(x.data(), x.size(), 1);
  fill_normal(y.data(), y.size(), 2);
  ASSERT_TRUE(samedist::same_distribution(x, y));

  for (double &cell : y) cell += 1;
  EXPECT_FALSE(samedist::same_distribution(x, y));
  EXPECT_NONFATAL_FAILURE(EXPECT_TRUE(samedist::same_distribution(x, y)), "higher in Y");
}
