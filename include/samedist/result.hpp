// What a test found. Include samedist.hpp, not this.

#ifndef SAMEDIST_RESULT_HPP
#define SAMEDIST_RESULT_HPP

#include "base.hpp"

#include <cstring>
#include <iosfwd>

namespace samedist {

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

/// One of the samples that were compared.
struct Group : samedist_group {
  /// The columns in which it stands out, strongest first.
  std::vector<samedist_standout> columns;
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
  Span<const double> row_weights() const { return each_row(raw().row_weights); }
  Span<const Group> groups() const { return span(owner_->groups); }
  Span<const double> loss_by_epoch() const { return {raw().loss_by_epoch, epoch_count}; }
  Span<const samedist_location> locations() const { return span(owner_->locations); }
  Span<const samedist_column_report> columns() const { return span(owner_->columns); }
  Span<const samedist_pair> pairs() const { return span(owner_->pairs); }
  Span<const samedist_direction> directions() const { return span(owner_->directions); }
  Span<const samedist_part> parts() const { return span(owner_->parts); }
  Span<const samedist_note> notes() const { return span(owner_->notes); }
  Span<const samedist_observation> observations() const { return span(owner_->observations); }
  /// The result in words, as the command prints it.
  Expected<std::string> report() const { return owner_->report; }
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
  struct Freed : samedist_result {
    explicit Freed(const samedist_result &filled) : samedist_result(filled) {}
    Freed(const Freed &) = delete;
    Freed &operator=(const Freed &) = delete;
    ~Freed() { samedist_result_free(this); }
  };

  struct Owner {
    explicit Owner(const samedist_result &filled) : result(filled) {}

    Freed result;
    // Written now, since writing it changes the C result, which threads may share later.
    Expected<std::string> report = written(result);
    std::vector<samedist_location> locations =
        items(result.locations, result.location_count, result.location_size);
    std::vector<samedist_column_report> columns =
        items(result.columns, result.column_count, result.column_size);
    std::vector<samedist_pair> pairs = items(result.pairs, result.pair_count, result.pair_size);
    std::vector<samedist_direction> directions =
        items(result.directions, result.direction_count, result.direction_size);
    std::vector<samedist_part> parts = items(result.parts, result.part_count, result.part_size);
    std::vector<samedist_note> notes = items(result.notes, result.note_count, result.note_size);
    std::vector<samedist_observation> observations =
        items(result.observations, result.observation_count, result.observation_size);
    std::vector<Group> groups = groups_of(result);
  };

  static Expected<std::string> written(samedist_result &result) {
    const char *text = nullptr;
    Error error = detail::call(samedist_result_report, &result, nullptr, &text);
    if (error.status) return error;
    return std::string(text);
  }

  /// A list at this header's item size, which need not be the library's.
  template <class T> static std::vector<T> items(const T *list, size_t count, size_t stride) {
    std::vector<T> copies(count);
    size_t known = stride < sizeof(T) ? stride : sizeof(T);
    for (size_t at = 0; at < count; ++at) {
      std::memcpy(&copies[at], reinterpret_cast<const char *>(list) + at * stride, known);
    }
    return copies;
  }

  static std::vector<Group> groups_of(const samedist_result &result) {
    std::vector<Group> groups;
    for (const samedist_group &group : items(result.groups, result.group_count, result.group_size)) {
      groups.push_back({group, items(group.columns, group.column_count, group.column_size)});
    }
    return groups;
  }

  template <class T> static Span<const T> span(const std::vector<T> &list) {
    return {list.data(), list.size()};
  }
  const samedist_result &raw() const { return *this; }
  template <class T> Span<T> each_row(T *first) const {
    return {first, first ? rows[0] + rows[1] : 0};
  }

  std::shared_ptr<const Owner> owner_;
};

/// Prints the report. As a template, it needs <ostream> only where it is used.
template <class Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &stream,
                                             const Result &result) {
  return stream << result.report().value();
}

/// Prints the report, or a line that says why the test failed.
template <class Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &stream,
                                             const Expected<Result> &result) {
  if (result) return stream << *result;
  return stream << result.error().what() << '\n';
}

} // namespace samedist

#endif // SAMEDIST_RESULT_HPP
