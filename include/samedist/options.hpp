// The options of a test. Include samedist.hpp, not this.

#ifndef SAMEDIST_OPTIONS_HPP
#define SAMEDIST_OPTIONS_HPP

#include "base.hpp"

namespace samedist {

/// The C options at their defaults, with owning members in place of the pointers.
struct Options : samedist_options {
  /// By default auto, or else the question's first method that takes all the options that are set.
  std::optional<samedist_method> method;
  std::vector<Column> columns;
  std::optional<std::vector<uint64_t>> clusters;
  /// These have an entry, or a row, for each row of the test, sample after sample.
  std::vector<uint64_t> pairs;
  std::vector<double> weights;
  Matrix given{samedist_matrix{}};
  std::vector<Column> given_columns;
  std::optional<std::vector<uint32_t>> hidden;
  /// Where a model ends, such as {{0, 0, INFINITY}} for a first column that is not negative.
  std::vector<samedist_bounds> bounds;
  Matrix locations{samedist_matrix{}};
  Settings settings;
  Progress progress;

  Options() { samedist_options_init(this, sizeof(samedist_options)); }

  /// Sets any option by its name. The call that takes it reports a bad name or value.
  template <class Value> Options &set(const std::string &name, const Value &value) {
    settings[name] = detail::as_text(value);
    return *this;
  }
};

namespace detail {

inline bool is_set(const Matrix &matrix) { return matrix.data || matrix.rows || matrix.columns; }

/// Makes the C call `function(arguments..., options, output, &error)`.
template <class Output, class Function, class... Arguments>
Error call_with(const Options &options, Output *output, Function function, Arguments... arguments) {
  samedist_options raw = options;
  Lent lent(raw, options);
  if (is_set(options.locations)) raw.locations = options.locations;
  if (is_set(options.given)) raw.given = options.given;
  LentColumns given_columns(options.given_columns);
  raw.given_columns = given_columns.data();
  raw.given_column_count = given_columns.size();
  raw.pairs = options.pairs.data();
  raw.pair_count = options.pairs.size();
  raw.weights = options.weights.data();
  raw.weight_count = options.weights.size();
  raw.bounds = options.bounds.data();
  raw.bounds_count = options.bounds.size();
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

} // namespace detail

} // namespace samedist

#endif // SAMEDIST_OPTIONS_HPP
