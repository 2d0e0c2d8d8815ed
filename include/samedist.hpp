// samedist for C++17: a header-only layer over samedist.h, which documents each option and field.
//
// Calls return an Expected<T>. Test it, or just use it: a failure then throws samedist::Error, or
// aborts where exceptions are off. Inputs are borrowed for the call; results own their memory.

#ifndef SAMEDIST_HPP
#define SAMEDIST_HPP

#include "samedist/monitor.hpp"
#include "samedist/tests.hpp"

#endif // SAMEDIST_HPP
