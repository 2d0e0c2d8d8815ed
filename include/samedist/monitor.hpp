// Watching a stream for a change. Include samedist.hpp, not this.

#ifndef SAMEDIST_MONITOR_HPP
#define SAMEDIST_MONITOR_HPP

#include "base.hpp"

namespace samedist {

/// The C options of a calibration at their defaults, with owning members in place of the pointers.
struct Calibration : samedist_calibration {
  std::vector<Column> columns;
  Settings settings;
  Progress progress;

  Calibration() { samedist_calibration_init(this, sizeof(samedist_calibration)); }

  /// Sets any option by its name. The call that takes it reports a bad name or value.
  template <class Value> Calibration &set(const std::string &name, const Value &value) {
    settings[name] = detail::as_text(value);
    return *this;
  }
};

/// A change that a monitor found.
struct Alarm {
  /// The row that raised it, counted from 0 at the start of the stream.
  uint64_t row;
  float score;
  /// The columns that have raised an alarm and not yet recovered.
  std::vector<samedist_moved> moved;
  /// Those of them that raised this one.
  std::vector<samedist_moved> newly_moved;
};

namespace detail {

/// A range of numbers as one row.
template <class Range> Matrix as_row(Range &&row) {
  static_assert(std::is_arithmetic_v<Item<Range>>, "this takes one row, as a range of numbers");
  Matrix cells(row);
  std::swap(cells.rows, cells.columns);
  return cells;
}

} // namespace detail

/// A monitor with its model and its state. It can be moved but not copied.
class Monitor {
public:
  /// Makes a monitor from rows of the stream at its normal, in the order in which they came.
  static Expected<Monitor> calibrate(Matrix reference, const Calibration &options = {}) {
    samedist_calibration raw = options;
    detail::Lent lent(raw, options);
    detail::Saved saved;
    Error error = detail::call(samedist_calibrate, reference, &raw, &saved);
    lent.rethrow();
    if (error.status) return error;
    return load(saved.copy());
  }

  /// Starts a stream from the bytes of model().
  static Expected<Monitor> load(std::vector<uint8_t> model) {
    auto held = std::make_unique<Held>();
    held->bytes = std::move(model);
    Error error = detail::call(samedist_monitor_model_open, &held->model, held->bytes.data(),
                               held->bytes.size());
    if (error.status) return error;
    held->state.resize(held->model.state_size / sizeof(float));
    error = detail::call(samedist_monitor_start, &held->monitor, &held->model, held->state.data(),
                         held->model.state_size);
    if (error.status) return error;
    return Monitor(std::move(held));
  }

  /// Takes rows in order, up to and including the first that raises an alarm, and returns that
  /// alarm. rows() says how far it came, also if a row was refused.
  Expected<std::optional<Alarm>> until_alarm(Matrix rows) {
    size_t taken = 0;
    return advance(samedist_monitor_until_alarm, rows, nullptr, &taken);
  }

  /// The same, but it also stops after a row at which a column recovers; see recovered().
  Expected<std::optional<Alarm>> until_event(Matrix rows) {
    size_t taken = 0;
    return advance(samedist_monitor_until_event, rows, nullptr, &taken);
  }

  /// Takes one row: any range of numbers. A refused row leaves the state unharmed.
  template <class Row> Expected<std::optional<Alarm>> update(Row &&row) {
    return until_alarm(detail::as_row(row));
  }

  /// Call this where a stream ends for good. An alarm waits a few rows to see what kind of change it
  /// is; if one is waiting, this returns it.
  Expected<std::optional<Alarm>> finish() { return advance(samedist_monitor_finish); }

  /// Takes the present state of every changed column as its new normal.
  Expected<void> accept() { return detail::call(samedist_monitor_accept, &held_->monitor); }

  /// The columns that have raised an alarm and not yet recovered.
  Expected<std::vector<samedist_moved>> moved() const {
    return listed<samedist_moved>(samedist_monitor_moved, &held_->monitor);
  }

  /// The columns that recovered at the last row.
  Expected<std::vector<size_t>> recovered() const {
    return listed<size_t>(samedist_monitor_recovered, &held_->monitor);
  }

  /// What calibration learned of a column.
  Expected<samedist_learned> learned(size_t column) const {
    samedist_learned found;
    Error error =
        detail::call(samedist_monitor_model_learned, &held_->model, column, &found, sizeof found);
    if (error.status) return error;
    return found;
  }

  /// The earlier columns that explain part of this one. That relation is watched too.
  Expected<std::vector<size_t>> follows(size_t column) const {
    return listed<size_t>(samedist_monitor_model_follows, &held_->model, column);
  }

  /// What calibration learned, in words: a line for each column.
  Expected<std::string> description() const {
    size_t size = 0;
    Error error = detail::call(samedist_monitor_model_describe, &held_->model, nullptr, size, &size);
    if (error.status) return error;
    std::vector<char> text(size);
    error = detail::call(samedist_monitor_model_describe, &held_->model, text.data(), size, &size);
    if (error.status) return error;
    return std::string(text.data());
  }

  /// The rows taken so far.
  uint64_t rows() const { return held_->monitor.rows; }
  /// How unlike the reference the recent rows are; compare threshold().
  float score() const { return held_->monitor.score; }
  double threshold() const { return held_->model.threshold; }
  /// Whether the change behind any alarm has not yet been seen to end.
  bool changed() const { return held_->monitor.changed; }
  /// The saved model, which firmware and the command also read.
  const std::vector<uint8_t> &model() const { return held_->bytes; }

  /// The stream's state, for restore().
  Expected<std::vector<uint8_t>> save() const {
    std::vector<uint8_t> saved(held_->model.saved_state_size);
    Error error = detail::call(samedist_monitor_save, &held_->monitor, saved.data(), saved.size());
    if (error.status) return error;
    return saved;
  }

  /// Goes back to a state that a monitor of the same model saved, and returns rows().
  Expected<uint64_t> restore(const std::vector<uint8_t> &saved) {
    Error error =
        detail::call(samedist_monitor_restore, &held_->monitor, saved.data(), saved.size());
    if (error.status) return error;
    return rows();
  }

private:
  // On the heap, since the C monitor points to the rest.
  struct Held {
    std::vector<uint8_t> bytes;
    std::vector<float> state;
    samedist_monitor_model model;
    samedist_monitor monitor;
  };

  explicit Monitor(std::unique_ptr<Held> held) : held_(std::move(held)) {}

  /// Makes a C call that may raise an alarm.
  template <class Function, class... Arguments>
  Expected<std::optional<Alarm>> advance(Function function, Arguments... arguments) {
    samedist_monitor *monitor = &held_->monitor;
    Error error = detail::call(function, monitor, arguments...);
    if (error.status) return error;
    if (!monitor->alarm) return std::optional<Alarm>();
    auto all = moved(), newly = listed<samedist_moved>(samedist_monitor_newly_moved, monitor);
    if (!all) return all.error();
    if (!newly) return newly.error();
    return std::optional(Alarm{rows() - 1, score(), std::move(*all), std::move(*newly)});
  }

  /// Makes a C call that lists at most an item for each column.
  template <class Item, class Function, class... Arguments>
  Expected<std::vector<Item>> listed(Function function, Arguments... arguments) const {
    std::vector<Item> items(held_->model.columns);
    size_t count = 0;
    Error error = detail::call(function, arguments..., items.data(), items.size(), &count);
    if (error.status) return error;
    items.resize(count);
    return items;
  }

  std::unique_ptr<Held> held_;
};

/// Makes a monitor from reference rows that come one at a time, in memory that is fixed at the
/// start. It can be moved but not copied.
class Calibrator {
public:
  static Expected<Calibrator> start(const samedist_course &course) {
    size_t size = 0;
    Error error = detail::call(samedist_calibrator_memory_size, &course, &size);
    if (error.status) return error;
    auto held = std::make_unique<Held>();
    held->memory.resize(size / sizeof(uint64_t));
    error = detail::call(samedist_calibrator_start, &held->calibrator, &course,
                         held->memory.data(), size);
    if (error.status) return error;
    return Calibrator(std::move(held));
  }

  /// Takes one row: any range of numbers. A refused row leaves the calibrator unharmed.
  template <class Row> Expected<void> add(Row &&row) {
    const Matrix cells = detail::as_row(row);
    auto with = [&](auto function, auto *first) {
      return detail::call(function, &held_->calibrator, first, cells.columns);
    };
    return cells.number == SAMEDIST_F32
               ? with(samedist_calibrator_add, static_cast<const float *>(cells.data))
               : with(samedist_calibrator_add_f64, static_cast<const double *>(cells.data));
  }

  /// The rows that are still to come.
  size_t rows_left() const { return held_->calibrator.rows_left; }

  /// Ends the calibration. If rows are still to come, it fails and the calibrator can go on.
  Expected<Monitor> finish() {
    const void *bytes = nullptr;
    size_t length = 0;
    Error error = detail::call(samedist_calibrator_finish, &held_->calibrator, &bytes, &length);
    if (error.status) return error;
    auto *first = static_cast<const uint8_t *>(bytes);
    return Monitor::load({first, first + length});
  }

private:
  struct Held {
    std::vector<uint64_t> memory;
    samedist_calibrator calibrator;
  };

  explicit Calibrator(std::unique_ptr<Held> held) : held_(std::move(held)) {}

  std::unique_ptr<Held> held_;
};

} // namespace samedist

#endif // SAMEDIST_MONITOR_HPP
