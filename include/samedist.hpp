// samedist for C++17: a header-only layer over samedist.h, which documents each option and field.
//
// Calls return an Expected<T>. Test it, or just use it: a failure then throws samedist::Error, or
// aborts where exceptions are off. Inputs are borrowed for the call; results own their memory.

#ifndef SAMEDIST_HPP
#define SAMEDIST_HPP

// MSVC gives its real standard only in _MSVC_LANG.
#if __cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#include "samedist/assertion.hpp"
#include "samedist/monitor.hpp"
#include "samedist/summary.hpp"
#include "samedist/tests.hpp"
#else
#error "samedist.hpp needs C++17. Compile with -std=c++17 or later, or use samedist.h."
#endif

#endif // SAMEDIST_HPP
