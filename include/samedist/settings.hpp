// Options by name, as the text that the C library reads. Include samedist.hpp, not this.

#ifndef SAMEDIST_SETTINGS_HPP
#define SAMEDIST_SETTINGS_HPP

#include "matrix.hpp"

#include <charconv>
#include <map>
#include <string>

namespace samedist {

/// The value of each option that was set by name.
using Settings = std::map<std::string, std::string>;

namespace detail {

/// A word, a truth value, a number or a range of numbers, whatever the locale.
template <class Value> std::string as_text(const Value &value) {
  if constexpr (is_text<const Value &>) {
    return std::string(std::string_view(value));
  } else if constexpr (std::is_same_v<Value, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_integral_v<Value>) {
    return std::to_string(value);
  } else if constexpr (std::is_same_v<Value, long double>) {
    return as_text(static_cast<double>(value));
  } else if constexpr (std::is_floating_point_v<Value>) {
    // With no exponent, 1e5 also serves as a count. The smallest double then takes 327 characters.
    char digits[327];
    return {digits, std::to_chars(digits, std::end(digits), value, std::chars_format::fixed).ptr};
  } else {
    static_assert(std::is_arithmetic_v<Item<const Value>>,
                  "give a choice by its name, a bool, a number or a range of numbers");
    std::string list;
    for (auto item : value) list += (list.empty() ? "" : ",") + as_text(item);
    return list;
  }
}

} // namespace detail

} // namespace samedist

#endif // SAMEDIST_SETTINGS_HPP
