// What the images print, on any board.
#include "board.h"

void report(const char *label, int32_t number) {
  char text[16] = {[14] = '\n'}, *first = text + 14;
  uint32_t size = number < 0 ? -(uint32_t)number : (uint32_t)number;
  do *--first = (char)('0' + size % 10);
  while (size /= 10);
  if (number < 0) *--first = '-';
  *--first = ' ';
  print(label);
  print(first);
}

void require(bool condition, const char *what) {
  if (condition) return;
  print("failed: ");
  print(what);
  print("\n");
  finish(false);
}
