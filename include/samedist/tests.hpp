// The tests, their options and their results. Include samedist.hpp, not this.

#ifndef SAMEDIST_TESTS_HPP
#define SAMEDIST_TESTS_HPP

#include "base.hpp"

namespace samedist {

/// The C options at their defaults, with owning members in place of the pointers.
struct Options : samedist_options {
  /// By default auto, fssd or nfsic, as the question is.
  std::optional<samedist_method> method;
  std::vector<Column> columns;
  std::optional<std::vector<uint64_t>> clusters;
  std::optional<std::vector<uint32_t>> hidden;
  Progress progress;

  Options() { samedist_options_init(this, sizeof(samedist_options)); }
};

/// A function of a row that says where the difference lies. Copies share it, and keep it alive.
class Witness {
public:
  explicit Witness(std::shared_ptr<const samedist_witness> handle) : handle_(std::move(handle)) {}

  /// Reads what save() wrote.
  static Expected<Witness> load(const std::vector<uint8_t> &bytes) {
    samedist_witness *loaded = nullptr;
    Error error = detail::call(samedist_witness_load, bytes.data(), bytes.size(), &loaded);
    if (error.status) return error;
    return Witness(std::shared_ptr<samedist_witness>(loaded, samedist_witness_free));
  }

  /// The saved form: versioned, checksummed and little-endian.
  Expected<std::vector<uint8_t>> save() const {
    size_t length = 0;
    Error error = detail::call(samedist_witness_save, handle_.get(), nullptr, length, &length);
    if (error.status) return error;
    std::vector<uint8_t> bytes(length);
    error = detail::call(samedist_witness_save, handle_.get(), bytes.data(), length, &length);
    if (error.status) return error;
    return bytes;
  }

  /// The witness at each row of `points`, in the data's own units.
  Expected<std::vector<double>> operator()(Matrix points) const { return evaluate(points, false); }
  /// A surface's score at each row of `points`.
  Expected<std::vector<double>> scores(Matrix points) const { return evaluate(points, true); }

private:
  Expected<std::vector<double>> evaluate(Matrix points, bool scored) const {
    std::vector<double> values(points.rows), scores(scored ? points.rows : 0);
    Error error = detail::call(samedist_witness_evaluate, handle_.get(), points, values.data(),
                               scored ? scores.data() : nullptr);
    if (error.status) return error;
    return std::move(scored ? scores : values);
  }

  std::shared_ptr<const samedist_witness> handle_;
};

/// The C result, with spans in place of its pointers. Copies share its memory.
class Result : public samedist_result {
public:
  /// Takes over a filled C result.
  explicit Result(const samedist_result &filled)
      : samedist_result(filled), owner_(std::make_shared<Owner>(filled)) {}

  Span<const double> null_distribution() const { return {raw().null_distribution, null_count}; }
  Span<const double> row_witness() const { return each_row(raw().row_witness); }
  Span<const bool> row_tested() const { return each_row(raw().row_tested); }
  Span<const double> loss_by_epoch() const { return {raw().loss_by_epoch, epoch_count}; }
  Span<const samedist_location> locations() const { return {raw().locations, location_count}; }
  Span<const samedist_column_report> columns() const { return {raw().columns, column_count}; }
  Span<const samedist_part> parts() const { return {raw().parts, part_count}; }
  Span<const samedist_note> notes() const { return {raw().notes, note_count}; }
  Span<const samedist_observation> observations() const {
    return {raw().observations, observation_count};
  }
  /// Evaluating one that the method does not have is an error.
  Witness witness() const { return Witness({owner_, raw().witness}); }
  Witness surface() const { return Witness({owner_, raw().surface}); }

  /// Up to `count` rows of X (`sample` 0) or Y (1) that carry the most evidence.
  Expected<std::vector<size_t>> telling_rows(uint32_t sample, size_t count) const {
    std::vector<size_t> best(count < row_witness().size() ? count : row_witness().size());
    Error error =
        detail::call(samedist_result_telling_rows, this, sample, best.data(), best.size(), &count);
    if (error.status) return error;
    best.resize(count);
    return best;
  }

private:
  struct Owner {
    explicit Owner(const samedist_result &filled) : result(filled) {}
    Owner(const Owner &) = delete;
    Owner &operator=(const Owner &) = delete;
    ~Owner() { samedist_result_free(&result); }
    samedist_result result;
  };

  const samedist_result &raw() const { return *this; }
  template <class T> Span<T> each_row(T *first) const {
    return {first, first ? rows[0] + rows[1] : 0};
  }

  std::shared_ptr<Owner> owner_;
};

namespace detail {

/// Makes the C call `function(arguments..., options, output, &error)`.
template <class Output, class Function, class... Arguments>
Error call_with(const Options &options, Output *output, Function function, Arguments... arguments) {
  samedist_options raw = options;
  Lent lent(raw, options.columns, options.progress);
  // An empty list must not read as NULL, which means that there is none.
  const uint64_t no_id = 0;
  const uint32_t no_width = 0;
  if (const auto &ids = options.clusters) {
    raw.clusters = ids->empty() ? &no_id : ids->data();
    raw.cluster_count = ids->size();
  }
  if (const auto &widths = options.hidden) {
    raw.hidden = widths->empty() ? &no_width : widths->data();
    raw.hidden_count = widths->size();
  }
  Error error = call(function, arguments..., &raw, output);
  lent.rethrow();
  return error;
}

template <class Function, class... Arguments>
Expected<Result> test(Function function, samedist_method usual, const Options &options,
                      Arguments... arguments) {
  samedist_result result;
  samedist_result_init(&result, sizeof result);
  Error error = call_with(options, &result, function, options.method.value_or(usual), arguments...);
  if (error.status) return error;
  return Result(result);
}

template <class Function, class... Parameters>
Expected<Result> test_model(Function function, const Options &options, Matrix sample,
                            Parameters... parameters) {
  std::vector<double> scores(sample.rows * sample.columns);
  Error error = call(function, sample, parameters..., scores.data());
  if (error.status) return error;
  Matrix table(scores.data(), sample.rows, sample.columns);
  return test(samedist_goodness_of_fit, SAMEDIST_FSSD, options, sample, table);
}

} // namespace detail

/// Do two samples share a distribution?
inline Expected<Result> two_sample(Matrix x, Matrix y, const Options &options = {}) {
  return detail::test(samedist_two_sample, SAMEDIST_AUTO, options, x, y);
}

/// Are two variables independent? Row i of `x` goes with row i of `y`.
inline Expected<Result> independence(Matrix x, Matrix y, const Options &options = {}) {
  return detail::test(samedist_independence, SAMEDIST_NFSIC, options, x, y);
}

/// Gets a row, and writes the gradient of the model's log density there.
using Score = std::function<void(Span<const double> row, Span<double> score)>;
/// The built-in models, shaped as samedist_gaussian_scores and its neighbours describe.
struct Gaussian { Matrix mean, covariance; };
struct Mixture { Matrix weights, means, covariances; };
struct Rbm { Matrix weights, visible_bias, hidden_bias; };
/// A mixture of normal distributions that is fitted to the sample, which the p-value allows for.
struct FittedMixture { size_t components; };

/// Does a sample fit a model that was not fitted to it? `scores` has its score at each row.
inline Expected<Result> goodness_of_fit(Matrix x, Matrix scores, const Options &options = {}) {
  return detail::test(samedist_goodness_of_fit, SAMEDIST_FSSD, options, x, scores);
}
inline Expected<Result> goodness_of_fit(Matrix x, const Score &score, const Options &options = {}) {
  // NaN, so that a cell that the function forgets is reported.
  std::vector<double> row(x.columns), scores(x.rows * x.columns, std::nan(""));
  for (size_t at = 0; x.data && at < x.rows; ++at) {
    for (size_t column = 0; column < x.columns; ++column) row[column] = x(at, column);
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
  return detail::test(samedist_fitted_mixture, SAMEDIST_FSSD, options, x, fit.components);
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
