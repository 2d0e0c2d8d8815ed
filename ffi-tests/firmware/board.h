// The little that the images need of the board: output, a count of instructions, and a way out.
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#include "samedist.h"

void print(const char *text);
void print_number(int32_t number);
// Prints a line: the label, a space and the number.
void report(const char *label, int32_t number);
// Prints a line: the label, a space and the bytes in hexadecimal.
void report_bytes(const char *label, const void *bytes, size_t length);

// Instructions since reset, to the nearest 40.
uint64_t instructions(void);

void finish(bool passed);
// Ends the run as a failure unless the condition holds.
void require(bool condition, const char *what);
#define REQUIRE(condition) require(condition, #condition)

#endif
