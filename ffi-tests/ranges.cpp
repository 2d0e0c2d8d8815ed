// The ranges that a samedist::Matrix takes, and what it keeps alive. Built as C++20 too.
#include "check.h"
#include <samedist.hpp>

// After samedist.hpp, which must not need to know of them.
#include <deque>
#include <forward_list>
#include <list>
#include <set>
#include <sstream>
#include <valarray>
#if __cplusplus >= 202002L
#include <ranges>
#include <span>
#endif

using namespace samedist;

// Whether the matrix holds these cells, row after row.
static bool holds(const Matrix &matrix, size_t columns, const std::vector<double> &cells) {
  if (matrix.columns != columns || matrix.rows * columns != cells.size()) return false;
  for (size_t at = 0; at < cells.size(); at++) {
    if (matrix(at / columns, at % columns) != cells[at]) return false;
  }
  return true;
}

static bool counts(const Matrix &matrix) { return holds(matrix, 1, {1, 2, 3}); }

static void any_range_of_numbers_is_a_column() {
  const short c_array[] = {1, 2, 3};
  const std::list<float> floats{1, 2, 3};
  CHECK(counts(c_array) && counts(floats) && Matrix(floats).number == SAMEDIST_F32);
  CHECK(counts(std::vector<int>{1, 2, 3}) && counts(std::vector<long double>{1, 2, 3}));
  CHECK(counts(std::array<uint8_t, 3>{1, 2, 3}) && counts(std::deque<double>{1, 2, 3}));
  CHECK(counts(std::forward_list<uint64_t>{1, 2, 3}) && counts(std::set<int>{3, 1, 2}));
  CHECK(counts(std::valarray<int>{1, 2, 3}) && counts(std::initializer_list<int>{1, 2, 3}));
  CHECK(holds(std::vector<bool>{true, false}, 1, {1, 0}));
  CHECK(holds(std::vector<int>{16777217}, 1, {16777217})); // A float would round it.
  CHECK(holds(std::list<int>(), 1, {}) && holds(std::valarray<double>(), 1, {}));

  static_assert(!std::is_convertible_v<std::string, Matrix>);
  static_assert(!std::is_convertible_v<decltype("x.csv"), Matrix>);
  static_assert(!std::is_convertible_v<std::vector<std::string>, Matrix>);
  static_assert(!std::is_convertible_v<std::vector<std::vector<double>>, Matrix>);
  static_assert(!std::is_convertible_v<double *, Matrix>);
}

static void any_range_of_arrays_is_a_table() {
  const int c_array[2][2] = {{1, 2}, {3, 4}}, by_column[] = {1, 3, 2, 4};
  CHECK(holds(c_array, 2, {1, 2, 3, 4}));
  CHECK(holds(std::deque<std::array<double, 2>>{{1, 2}, {3, 4}}, 2, {1, 2, 3, 4}));
  CHECK(holds({by_column, 2, 2}, 2, {1, 3, 2, 4}));
  CHECK(holds(Matrix::column_major(by_column, 2, 2), 2, {1, 2, 3, 4}));
  CHECK(holds({by_column + 3, 2, 1, -2, 1}, 1, {4, 3}));
}

// Like the vectors of linear algebra libraries: one with no iterators, and one that skips cells.
struct Plain {
  const double *first;
  const double *data() const { return first; }
  int size() const { return 3; }
};
struct Backwards : Plain {
  auto begin() const { return std::make_reverse_iterator(first + 1); }
  auto end() const { return std::make_reverse_iterator(first - 2); }
};

static void contiguous_floats_and_doubles_are_borrowed() {
  const double c_array[] = {3, 2, 1}, c_table[2][2] = {{1, 2}, {3, 4}};
  const std::vector<double> vector{1, 2, 3};
  const std::valarray<double> valarray{1, 2, 3};
  std::array<float, 3> array{1, 2, 3};
  std::vector<std::array<float, 2>> rows(3);
  CHECK(Matrix(c_array).data == c_array && Matrix(vector).data == vector.data());
  CHECK(Matrix(valarray).data == &valarray[0] && counts(valarray));
  CHECK(Matrix(array).data == array.data() && counts(array));
  CHECK(Matrix(rows).data == rows.data() && Matrix(rows).columns == 2);
  CHECK(Matrix(c_table).data == c_table && holds(c_table, 2, {1, 2, 3, 4}));
  CHECK(Matrix(Span<const double>{c_array, 3}).data == c_array);
  CHECK(Matrix(Plain{c_array}).data == c_array && counts(Backwards{{c_array + 2}}));
}

// The address sanitizer sees any read of what is gone.
static void a_matrix_keeps_what_only_it_holds() {
  std::vector<Matrix> kept;
  {
    std::list<int> converted{1, 2, 3};
    std::vector<double> moved{1, 2, 3};
    const double *cells = moved.data();
    Matrix first = converted, second = std::move(moved), third = std::array{1.0, 2.0, 3.0};
    CHECK(second.data == cells);
    kept = {first, second, third};
  }
  for (const Matrix &matrix : kept) CHECK(counts(matrix));
}

static void every_argument_takes_a_range() {
  std::vector<double> x(40), y(40);
  fill_normal(x.data(), x.size(), 1);
  fill_normal(y.data(), y.size(), 2);
  for (double &cell : x) cell = std::round(100 * cell);
  for (double &cell : y) cell = std::round(100 * cell);
  const std::list<int> whole_x(x.begin(), x.end());
  const std::deque<long> whole_y(y.begin(), y.end());

  Options borrowing, keeping;
  const double points[] = {-50, 50};
  borrowing.method = keeping.method = SAMEDIST_UME;
  borrowing.locations = {points, 2, 1};
  keeping.locations = std::vector<int>{-50, 50};
  auto expected = two_sample(x, y, borrowing), found = two_sample(whole_x, whole_y, keeping);
  CHECK(found->statistic == expected->statistic && found->locations().size() == 2);
  CHECK(found->witness()(whole_x).value() == expected->witness()(x).value());
  borrowing.locations = samedist_row_major(points, 2, 1);
  CHECK(two_sample(x, y, borrowing)->statistic == expected->statistic);
  borrowing.locations = {};
  CHECK(two_sample(x, y, borrowing)->locations().size() == 5);

  const Gaussian model{std::vector{0}, std::list{10000}};
  auto score = [](auto row, auto gradient) { gradient[0] = -row[0] / 10000; };
  CHECK(goodness_of_fit(whole_x, model)->p_value == goodness_of_fit(x, score)->p_value);
  CHECK(two_sample(std::list<int>(), y).error().status == SAMEDIST_TOO_FEW_ROWS);
}

#if __cplusplus >= 202002L
static void spans_and_views_are_ranges() {
  namespace views = std::views;
  std::vector<double> cells{1, 2, 3, -4};
  std::span<const double> span(cells.data(), 3);
  CHECK(Matrix(span).data == cells.data() && counts(span));
  CHECK(Matrix(cells | views::take(3)).data == cells.data() && counts(cells | views::take(3)));
  CHECK(counts(views::iota(1, 4)) && counts(views::iota(1) | views::take(3)));
  auto positive = [](double cell) { return cell > 0; };
  CHECK(counts(cells | views::filter(positive)) && counts(span | views::take_while(positive)));
  CHECK(holds(span | views::reverse, 1, {3, 2, 1}));
  auto with_square = [](double cell) { return std::array{cell, cell * cell}; };
  CHECK(holds(span | views::transform(with_square), 2, {1, 1, 2, 4, 3, 9}));
  std::istringstream once("1 2 3");
  CHECK(counts(views::istream<double>(once)));
}
#endif

int main() {
  any_range_of_numbers_is_a_column();
  any_range_of_arrays_is_a_table();
  contiguous_floats_and_doubles_are_borrowed();
  a_matrix_keeps_what_only_it_holds();
  every_argument_takes_a_range();
#if __cplusplus >= 202002L
  spans_and_views_are_ranges();
#endif
}
