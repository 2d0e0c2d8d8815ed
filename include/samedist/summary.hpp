// Tests of rows that stay in many processes. Include samedist.hpp, not this.

#ifndef SAMEDIST_SUMMARY_HPP
#define SAMEDIST_SUMMARY_HPP

#include "tests.hpp"

namespace samedist {

namespace detail {

/// The C calls for summaries take no method, so they cannot refuse one.
inline Error unplanned_method() {
  Error error;
  static_cast<samedist_error &>(error) = {
      0, SAMEDIST_NONE, SAMEDIST_NONE, "method",
      "method: summaries run me for two samples, and fssd for a model"};
  error.status = SAMEDIST_BAD_ARGUMENT;
  return error;
}

} // namespace detail

/// What all processes agree on. One makes it, and the others load its bytes(). Copies share it.
class Plan {
public:
  /// Plans the me test of samples with `x_rows` and `y_rows` rows over all processes. `pilot` is a
  /// few hundred typical rows, which may also be tested.
  static Expected<Plan> two_sample(Matrix pilot, uint64_t x_rows, uint64_t y_rows,
                                   const Options &options = {}) {
    return make(samedist_plan_two_sample, SAMEDIST_ME, options, pilot, x_rows, y_rows);
  }

  /// The same, for the fssd test of a sample with `rows` rows over all processes.
  static Expected<Plan> goodness_of_fit(Matrix pilot, uint64_t rows, const Options &options = {}) {
    return make(samedist_plan_goodness_of_fit, SAMEDIST_FSSD, options, pilot, rows);
  }

  /// Reads what bytes() gave.
  static Expected<Plan> load(std::vector<uint8_t> bytes) {
    auto held = std::make_shared<Held>();
    held->bytes = std::move(bytes);
    Error error =
        detail::call(samedist_plan_open, &held->plan, held->bytes.data(), held->bytes.size());
    if (error.status) return error;
    return Plan(std::move(held));
  }

  /// The saved form, to send to the other processes.
  const std::vector<uint8_t> &bytes() const { return held_->bytes; }

private:
  friend class Summary;

  // On the heap, since the C plan points to the bytes.
  struct Held {
    std::vector<uint8_t> bytes;
    samedist_plan plan;
  };

  explicit Plan(std::shared_ptr<const Held> held) : held_(std::move(held)) {}

  template <class Function, class... Arguments>
  static Expected<Plan> make(Function function, samedist_method planned, const Options &options,
                             Arguments... arguments) {
    if (options.method.value_or(planned) != planned) return detail::unplanned_method();
    detail::Saved saved;
    Error error = detail::call_with(options, &saved, function, arguments...);
    if (error.status) return error;
    return load(saved.copy());
  }

  std::shared_ptr<const Held> held_;
};

/// Sums over some of a plan's rows. It keeps the plan alive. A call that fails leaves it unharmed.
class Summary {
public:
  /// A summary of no rows.
  explicit Summary(Plan plan)
      : plan_(std::move(plan)), numbers_(raw_plan()->summary_length),
        scratch_(raw_plan()->scratch_size / sizeof(float)) {}

  /// Adds consecutive rows of X. `first_row` is the place of the first in all of X, from 0.
  Expected<void> add_x(Matrix x, uint64_t first_row) {
    return detail::call(samedist_summary_add_x, raw_plan(), raw(), x, first_row);
  }
  /// The same, for rows of Y.
  Expected<void> add_y(Matrix y, uint64_t first_row) {
    return detail::call(samedist_summary_add_y, raw_plan(), raw(), y, first_row);
  }
  /// The same, for rows of a sample and a model's scores at them.
  Expected<void> add_scored(Matrix sample, Matrix scores, uint64_t first_row) {
    return detail::call(samedist_summary_add_scored, raw_plan(), raw(), sample, scores, first_row);
  }

  /// Adds the numbers() of a summary from another process.
  Expected<void> merge(std::vector<double> other) {
    return detail::call(samedist_summary_merge, raw_plan(), raw(), other.data(), other.size());
  }
  /// This copies the numbers, so `other` may be any summary, even this one.
  Expected<void> merge(const Summary &other) { return merge(other.numbers_); }

  /// Summaries add up number by number, so a sum reduction such as MPI_SUM may write here.
  Span<double> numbers() { return {numbers_.data(), numbers_.size()}; }
  Span<const double> numbers() const { return {numbers_.data(), numbers_.size()}; }

  /// Runs the planned test, once every row is in this summary. The result has the locations, and
  /// its lists for rows and for columns are empty.
  Expected<Result> test(const Options &options = {}) const {
    auto result = detail::result_of(samedist_summary_test, options, raw_plan(), numbers_.data(),
                                    numbers_.size());
    bool unplanned = result && options.method && *options.method != result->method;
    if (unplanned) return detail::unplanned_method();
    return result;
  }

private:
  const samedist_plan *raw_plan() const { return &plan_.held_->plan; }
  samedist_summary raw() {
    return {numbers_.data(), numbers_.size(), scratch_.data(), scratch_.size() * sizeof(float)};
  }

  Plan plan_;
  std::vector<double> numbers_;
  std::vector<float> scratch_;
};

} // namespace samedist

#endif // SAMEDIST_SUMMARY_HPP
