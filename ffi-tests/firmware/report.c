// What the images print, on any board.
#include "board.h"

void print_number(int32_t number) {
  char text[12] = {0}, *first = text + 11;
  uint32_t size = number < 0 ? -(uint32_t)number : (uint32_t)number;
  do *--first = (char)('0' + size % 10);
  while (size /= 10);
  if (number < 0) *--first = '-';
  print(first);
}

void report(const char *label, int32_t number) {
  print(label);
  print(" ");
  print_number(number);
  print("\n");
}

void report_bytes(const char *label, const void *bytes, size_t length) {
  print(label);
  print(" ");
  for (const unsigned char *byte = bytes; length--; byte++)
    print((char[]){"0123456789abcdef"[*byte >> 4], "0123456789abcdef"[*byte & 15], 0});
  print("\n");
}

void require(bool condition, const char *what) {
  if (condition) return;
  print("failed: ");
  print(what);
  print("\n");
  finish(false);
}
