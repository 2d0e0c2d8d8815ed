// Errors, spans, columns and callbacks. Include samedist.hpp, not this.

#ifndef SAMEDIST_BASE_HPP
#define SAMEDIST_BASE_HPP

#include "matrix.hpp"
#include "settings.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define SAMEDIST_EXCEPTIONS 1
#endif

namespace samedist {

/// Why a call failed.
struct Error : std::exception, samedist_error {
  samedist_status status = SAMEDIST_OK;

  Error() : samedist_error{} {}
  const char *what() const noexcept override { return message; }
};

namespace detail {

[[noreturn]] inline void fail([[maybe_unused]] const Error &error) {
#ifdef SAMEDIST_EXCEPTIONS
  throw error;
#else
  std::abort();
#endif
}

} // namespace detail

/// A value, or the error that took its place.
template <class T> class [[nodiscard]] Expected {
public:
  Expected(T value) : held_(std::move(value)) {}
  Expected(const Error &error) : held_(error) {}

  explicit operator bool() const { return held_.index() == 0; }
  /// Its status is SAMEDIST_OK if there is a value.
  Error error() const { return *this ? Error() : *std::get_if<1>(&held_); }

  T &value() & { return const_cast<T &>(std::as_const(*this).value()); }
  T value() && { return std::move(value()); }
  const T &value() const & {
    if (const T *value = std::get_if<0>(&held_)) return *value;
    detail::fail(error());
  }
  T *operator->() { return &value(); }
  const T *operator->() const { return &value(); }
  T &operator*() & { return value(); }
  const T &operator*() const & { return value(); }
  T operator*() && { return std::move(value()); }

private:
  std::variant<T, Error> held_;
};

/// The outcome of a call that has no value.
template <> class [[nodiscard]] Expected<void> {
public:
  Expected(const Error &error) : error_(error) {}

  explicit operator bool() const { return error_.status == SAMEDIST_OK; }
  Error error() const { return error_; }
  void value() const {
    if (!*this) detail::fail(error_);
  }

private:
  Error error_;
};

/// A borrowed run of items.
template <class T> struct Span {
  T *first;
  size_t count;

  T *data() const { return first; }
  T *begin() const { return first; }
  T *end() const { return first + count; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  T &operator[](size_t at) const { return first[at]; }
};

/// A column's name and, if it is categorical, the labels that its cells index.
struct Column {
  std::string name;
  std::optional<std::vector<std::string>> levels = std::nullopt;
};

/// Gets a stage, the steps done and the most steps, and returns false to cancel.
/// If it throws, the call stops, frees its memory and lets the exception through.
using Progress = std::function<bool(samedist_stage, size_t, size_t)>;

namespace detail {

/// Makes the C call `function(arguments..., &error)`.
template <class Function, class... Arguments>
Error call(Function function, Arguments... arguments) {
  Error error;
  error.status = function(arguments..., &error);
  return error;
}

/// An error that this header finds, in the form of the library's.
inline Error refusal(samedist_status status, const std::string &argument, const std::string &cause) {
  Error error;
  error.status = status;
  error.row = error.column = SAMEDIST_NONE;
  argument.copy(error.argument, sizeof error.argument - 1);
  (argument + ": " + cause).copy(error.message, sizeof error.message - 1);
  return error;
}

/// Bytes that the library wrote, and that this frees.
struct Saved : samedist_saved {
  Saved() : samedist_saved{} {}
  Saved(const Saved &) = delete;
  Saved &operator=(const Saved &) = delete;
  ~Saved() { samedist_saved_free(this); }

  std::vector<uint8_t> copy() const {
    auto *first = static_cast<const uint8_t *>(bytes);
    return {first, first + length};
  }
};

/// The C form of some columns, whose texts it borrows.
class LentColumns {
public:
  explicit LentColumns(const std::vector<Column> &columns) {
    for (const Column &column : columns) {
      samedist_column described{column.name.c_str(), nullptr, 0};
      if (column.levels) {
        auto &labels = labels_.emplace_back(column.levels->size() + 1);
        for (const std::string &level : *column.levels) {
          labels[described.level_count++] = level.c_str();
        }
        described.levels = labels.data();
      }
      columns_.push_back(described);
    }
  }
  LentColumns(const LentColumns &) = delete;
  LentColumns &operator=(const LentColumns &) = delete;

  const samedist_column *data() const { return columns_.data(); }
  size_t size() const { return columns_.size(); }

private:
  std::vector<std::vector<const char *>> labels_;
  std::vector<samedist_column> columns_;
};

/// The C form of columns, settings and a callback, for the length of one call.
class Lent {
public:
  /// Points the C options `raw` at those of `options`.
  template <class Raw, class Owning>
  Lent(Raw &raw, const Owning &options) : progress_(options.progress), columns_(options.columns) {
    raw.columns = columns_.data();
    raw.column_count = columns_.size();
    for (const auto &[name, value] : options.settings) {
      settings_.push_back({name.c_str(), value.c_str()});
    }
    raw.settings = settings_.data();
    raw.setting_count = settings_.size();
    raw.progress = progress_ ? relay : nullptr;
    raw.progress_context = this;
  }
  Lent(const Lent &) = delete;
  Lent &operator=(const Lent &) = delete;

  /// Passes on what the callback threw, now that the library has returned.
  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

private:
  static int relay(void *context, samedist_stage stage, size_t done, size_t total) noexcept {
    auto &lent = *static_cast<Lent *>(context);
#ifdef SAMEDIST_EXCEPTIONS
    try {
      return !lent.progress_(stage, done, total);
    } catch (...) {
      lent.thrown_ = std::current_exception();
      return 1;
    }
#else
    return !lent.progress_(stage, done, total);
#endif
  }

  const Progress &progress_;
  std::exception_ptr thrown_;
  LentColumns columns_;
  std::vector<samedist_setting> settings_;
};

} // namespace detail

} // namespace samedist

#endif // SAMEDIST_BASE_HPP
