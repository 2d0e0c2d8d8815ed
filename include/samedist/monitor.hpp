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
  std::vector<samedist_moved> moved;
};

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
    samedist_monitor *monitor = &held_->monitor;
    size_t count = 0;
    Error error = detail::call(samedist_monitor_until_alarm, monitor, rows, nullptr, &count);
    if (error.status) return error;
    if (!monitor->alarm) return std::optional<Alarm>();
    auto columns = moved();
    if (!columns) return columns.error();
    return std::optional(Alarm{monitor->rows - 1, monitor->score, std::move(*columns)});
  }

  /// Takes one row: any range of numbers. A refused row leaves the state unharmed.
  template <class Row> Expected<std::optional<Alarm>> update(Row &&row) {
    static_assert(std::is_arithmetic_v<detail::Item<Row>>, "for many rows, use until_alarm");
    Matrix cells(row);
    std::swap(cells.rows, cells.columns);
    return until_alarm(cells);
  }

  /// The columns that have clearly moved by now. Asked after an alarm, it may name more than the
  /// alarm did.
  Expected<std::vector<samedist_moved>> moved() const {
    std::vector<samedist_moved> columns(held_->model.columns);
    size_t count = 0;
    Error error = detail::call(samedist_monitor_moved, &held_->monitor, columns.data(),
                               columns.size(), &count);
    if (error.status) return error;
    columns.resize(count);
    return columns;
  }

  /// The rows taken so far.
  uint64_t rows() const { return held_->monitor.rows; }
  /// How unlike the reference the recent rows are; compare threshold().
  float score() const { return held_->monitor.score; }
  double threshold() const { return held_->model.threshold; }
  /// Whether the change behind the last alarm is still there.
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

  std::unique_ptr<Held> held_;
};

} // namespace samedist

#endif // SAMEDIST_MONITOR_HPP
