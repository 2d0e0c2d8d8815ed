// A model that is given by its distribution functions. Include samedist.hpp, not this.

#ifndef SAMEDIST_DISTRIBUTION_HPP
#define SAMEDIST_DISTRIBUTION_HPP

#include "base.hpp"

namespace samedist {

/// One column's distribution function. It is called only at finite values.
struct Cdf {
  using Function = std::function<double(double)>;

  /// A continuous distribution, from P(X <= value).
  template <class At, std::enable_if_t<std::is_convertible_v<At, Function>, int> = 0>
  Cdf(At at_most) : at(std::move(at_most)) {}
  /// Any distribution, from P(X <= value) and P(X < value).
  Cdf(Function at_most, Function less) : at(std::move(at_most)), below(std::move(less)) {}

  Function at, below;
};

/// A distribution on the whole numbers, from P(X <= k). It is also asked for the k below each value.
inline Cdf discrete(const Cdf::Function &at_most) {
  return {[at_most](double value) { return at_most(std::floor(value)); },
          [at_most](double value) { return at_most(std::ceil(value) - 1); }};
}

/// P(X <= value) at each cell of the sample and, for discrete values, P(X < value).
struct CdfValues {
  Matrix at;
  std::optional<Matrix> below = std::nullopt;
};

namespace detail {

/// The values of `of_column(column)` at each cell. They are all found before the library is called,
/// so nothing that a function throws passes through it.
template <class OfColumn> CdfValues cdf_values(Matrix x, OfColumn of_column) {
  bool jumps = false;
  for (size_t column = 0; column < x.columns; ++column) jumps |= bool(of_column(column).below);
  std::vector<double> at(x.rows * x.columns, std::nan("")), below(jumps ? at.size() : 0);
  for (size_t cell = 0; x.data && cell < at.size(); ++cell) {
    const Cdf &cdf = of_column(cell % x.columns);
    double value = x(cell / x.columns, cell % x.columns);
    // The library reports a missing or infinite cell better than the function would.
    if (!std::isfinite(value)) continue;
    at[cell] = cdf.at(value);
    if (jumps) below[cell] = cdf.below ? cdf.below(value) : at[cell];
  }
  CdfValues values{Matrix::keeping(std::move(at), x.columns)};
  if (jumps) values.below = Matrix::keeping(std::move(below), x.columns);
  return values;
}

} // namespace detail

} // namespace samedist

#endif // SAMEDIST_DISTRIBUTION_HPP
