// The tests and their models. Include samedist.hpp, not this.

#ifndef SAMEDIST_TESTS_HPP
#define SAMEDIST_TESTS_HPP

#include "distribution.hpp"
#include "options.hpp"
#include "result.hpp"

namespace samedist {

namespace detail {

/// Makes the C call `function(arguments..., options, &result, &error)`.
template <class Function, class... Arguments>
Expected<Result> result_of(Function function, const Options &options, Arguments... arguments) {
  samedist_result result;
  samedist_result_init(&result, sizeof result);
  Error error = call_with(options, &result, function, arguments...);
  if (error.status) return error;
  return Result(result);
}

template <class Function, class... Arguments>
Expected<Result> test(Function function, samedist_question question, const Options &options,
                      Arguments... arguments) {
  if (options.method) return result_of(function, options, *options.method, arguments...);
  uint32_t method = 0;
  Error error = call_with(options, &method, samedist_choose_method, question, nullptr);
  if (error.status) return error;
  return result_of(function, options, method, arguments...);
}

template <class Function, class... Arguments>
Expected<Result> test_fit(Function function, const Options &options, Arguments... arguments) {
  return test(function, SAMEDIST_QUESTION_GOODNESS_OF_FIT, options, arguments...);
}

inline bool is_outside(const std::vector<double> &row, const std::vector<samedist_bounds> &bounds) {
  for (auto [column, low, high] : bounds) {
    if (column < row.size() && (row[column] < low || row[column] > high)) return true;
  }
  return false;
}

template <class Function, class... Parameters>
Expected<Result> test_model(Function function, const Options &options, Matrix sample,
                            Parameters... parameters) {
  std::vector<double> scores(sample.rows * sample.columns);
  Error error = call(function, sample, parameters..., scores.data());
  if (error.status) return error;
  Matrix table(scores.data(), sample.rows, sample.columns);
  samedist_model model{};
  model.size = sizeof model;
  model.scores = &table;
  model.unbounded = true;
  return test_fit(samedist_model_test, options, sample, &model);
}

} // namespace detail

/// Do two samples share a distribution?
inline Expected<Result> two_sample(Matrix x, Matrix y, const Options &options = {}) {
  return detail::test(samedist_two_sample, SAMEDIST_QUESTION_TWO_SAMPLE, options, x, y);
}

/// Any number of samples: matrices in braces, or a container of whatever makes a Matrix.
class Samples {
public:
  Samples(std::initializer_list<Matrix> samples) : samples_(samples) {}
  template <class Range, std::enable_if_t<std::is_convertible_v<const detail::Item<Range> &, Matrix>,
                                          int> = 0>
  Samples(const Range &samples) : samples_(std::begin(samples), std::end(samples)) {}

  std::vector<samedist_matrix> views() const { return {samples_.begin(), samples_.end()}; }

private:
  std::vector<Matrix> samples_;
};

/// Do two or more samples share a distribution? The result's groups() say which stand out.
inline Expected<Result> groups(const Samples &samples, const Options &options = {}) {
  std::vector<samedist_matrix> views = samples.views();
  return detail::test(samedist_groups, SAMEDIST_QUESTION_TWO_SAMPLE, options, views.data(),
                      views.size());
}

/// Are two variables independent? Row i of `x` goes with row i of `y`.
inline Expected<Result> independence(Matrix x, Matrix y, const Options &options = {}) {
  return detail::test(samedist_independence, SAMEDIST_QUESTION_INDEPENDENCE, options, x, y);
}

/// Gets a row that is within the options' bounds, and writes the gradient of the log density there.
using Score = std::function<void(Span<const double> row, Span<double> score)>;
/// The built-in models, shaped as samedist_gaussian_scores and its neighbours describe.
struct Gaussian { Matrix mean, covariance; };
struct Mixture { Matrix weights, means, covariances; };
struct Rbm { Matrix weights, visible_bias, hidden_bias; };
/// A mixture of normal distributions that is fitted to the sample, which the p-value allows for.
struct FittedMixture { size_t components; };

/// Does a sample fit a model that was not fitted to it? `scores` has its score at each row.
inline Expected<Result> goodness_of_fit(Matrix x, Matrix scores, const Options &options = {}) {
  return detail::test_fit(samedist_goodness_of_fit, options, x, scores);
}
inline Expected<Result> goodness_of_fit(Matrix x, const Score &score, const Options &options = {}) {
  // NaN, so that a cell that the function forgets is reported.
  std::vector<double> row(x.columns), scores(x.rows * x.columns, std::nan(""));
  for (size_t at = 0; x.data && at < x.rows; ++at) {
    for (size_t column = 0; column < x.columns; ++column) row[column] = x(at, column);
    if (detail::is_outside(row, options.bounds)) continue;
    score({row.data(), x.columns}, {scores.data() + at * x.columns, x.columns});
  }
  return goodness_of_fit(x, Matrix(scores.data(), x.rows, x.columns), options);
}
inline Expected<Result> goodness_of_fit(Matrix x, Gaussian model, const Options &options = {}) {
  return detail::test_model(samedist_gaussian_scores, options, x, model.mean, model.covariance);
}
inline Expected<Result> goodness_of_fit(Matrix x, Mixture model, const Options &options = {}) {
  auto [weights, means, covariances] = model;
  return detail::test_model(samedist_mixture_scores, options, x, weights, means, covariances);
}
inline Expected<Result> goodness_of_fit(Matrix x, Rbm model, const Options &options = {}) {
  auto [weights, visible_bias, hidden_bias] = model;
  return detail::test_model(samedist_rbm_scores, options, x, weights, visible_bias, hidden_bias);
}
inline Expected<Result> goodness_of_fit(Matrix x, FittedMixture fit, const Options &options = {}) {
  return detail::test_fit(samedist_fitted_mixture, options, x, fit.components);
}

// These are templates, so that an argument that also suits a model above is taken for that.

/// Do the columns follow their distribution functions? Their relations are not tested.
template <class = void>
Expected<Result> goodness_of_fit(Matrix x, const CdfValues &values, const Options &options = {}) {
  samedist_model model{};
  model.size = sizeof model;
  model.cdf = &values.at;
  model.cdf_below = values.below ? &*values.below : nullptr;
  return detail::test_fit(samedist_model_test, options, x, &model);
}
/// One distribution for every column: a lambda from a value to P(X <= value), or discrete(lambda).
template <class = void>
Expected<Result> goodness_of_fit(Matrix x, const Cdf &cdf, const Options &options = {}) {
  auto of_column = [&](size_t) -> const Cdf & { return cdf; };
  return goodness_of_fit(x, detail::cdf_values(x, of_column), options);
}
/// A distribution for each column.
template <class = void>
Expected<Result> goodness_of_fit(Matrix x, const std::vector<Cdf> &cdfs,
                                 const Options &options = {}) {
  if (cdfs.size() != x.columns) {
    return detail::refusal(SAMEDIST_BAD_SHAPE, "cdf",
                           "there are " + std::to_string(cdfs.size()) +
                               " functions, but the sample has " + std::to_string(x.columns) +
                               " columns");
  }
  auto of_column = [&](size_t column) -> const Cdf & { return cdfs[column]; };
  return goodness_of_fit(x, detail::cdf_values(x, of_column), options);
}

/// The most bytes that a test allocates; see samedist_memory_bound.
inline Expected<uint64_t> memory_bound(samedist_method method, size_t rows, size_t columns,
                                       const Options &options = {}) {
  uint64_t bytes = 0;
  Error error = detail::call_with(options, &bytes, samedist_memory_bound, method, rows, columns);
  if (error.status) return error;
  return bytes;
}

} // namespace samedist

#endif // SAMEDIST_TESTS_HPP
