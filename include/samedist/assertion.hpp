// Assertions for test suites. Include samedist.hpp, not this.

#ifndef SAMEDIST_ASSERTION_HPP
#define SAMEDIST_ASSERTION_HPP

#include "tests.hpp"

#include <cstdio>
#include <stdexcept>

namespace samedist {

/// Options whose alpha starts at SAMEDIST_ASSERTION_ALPHA. Assertions take no plain Options, whose
/// alpha would fail a correct program in one run of twenty.
struct AssertionOptions : Options {
  AssertionOptions() { alpha = SAMEDIST_ASSERTION_ALPHA; }

  template <class Value> AssertionOptions &set(const std::string &name, const Value &value) {
    Options::set(name, value);
    return *this;
  }
};

/// True if a test ran and its check passed. It suits GoogleTest's EXPECT_TRUE and Catch2's CHECK,
/// which both then print its message.
class [[nodiscard]] Check {
public:
  explicit Check(Expected<Result> result) : result_(std::move(result)) {}

  explicit operator bool() const { return result_ && result_->check == SAMEDIST_CHECK_PASSED; }
  const Expected<Result> &result() const { return result_; }

  /// The report, or why there is none.
  std::string message() const {
    if (!result_) return result_.error().what();
    Expected<std::string> report = result_->report();
    return report ? *report : report.error().what();
  }

  /// To GoogleTest's AssertionResult, which is known by its members so that it need not be included.
  template <class Assertion, class = decltype(&Assertion::failure_message)>
  operator Assertion() const {
    return Assertion(static_cast<bool>(*this)) << '\n' << message();
  }

private:
  Expected<Result> result_;
};

template <class Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &stream,
                                             const Check &check) {
  return stream << check.message();
}

/// Passes unless the samples differ, or are too few to tell. With the option "tolerance", it passes
/// only if their distance is shown to be within that.
inline Check same_distribution(Matrix x, Matrix y, const AssertionOptions &options = {}) {
  return Check(two_sample(x, y, options));
}
/// The same for any number of samples.
inline Check same_distribution(const Samples &samples, const AssertionOptions &options = {}) {
  return Check(groups(samples, options));
}

/// What a failed assertion throws. what() is the report.
struct AssertionFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

inline void require(const Check &check) {
  if (check) return;
#ifdef SAMEDIST_EXCEPTIONS
  throw AssertionFailure(check.message());
#else
  std::fprintf(stderr, "%s\n", check.message().c_str());
  std::abort();
#endif
}

} // namespace detail

/// Unless same_distribution passes, throws AssertionFailure. Where exceptions are off, it prints the
/// report and aborts.
inline void assert_same_distribution(Matrix x, Matrix y, const AssertionOptions &options = {}) {
  detail::require(same_distribution(x, y, options));
}
inline void assert_same_distribution(const Samples &samples, const AssertionOptions &options = {}) {
  detail::require(same_distribution(samples, options));
}

} // namespace samedist

#endif // SAMEDIST_ASSERTION_HPP
