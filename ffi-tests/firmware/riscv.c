// In place of board.c on RISC-V, where the image runs as a Linux process under QEMU, with no libc.
#include "board.h"

int main(void);

enum { STANDARD_ERROR = 2, SYS_WRITE = 64, SYS_EXIT = 93 };

static void call_linux(uintptr_t call, uintptr_t first, const void *second, size_t third) {
  register uintptr_t a0 __asm__("a0") = first, a7 __asm__("a7") = call;
  register const void *a1 __asm__("a1") = second;
  register size_t a2 __asm__("a2") = third;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

void print(const char *text) {
  while (*text) call_linux(SYS_WRITE, STANDARD_ERROR, text++, 1);
}

// This mode of QEMU does not count them.
uint64_t instructions(void) { return 0; }

void finish(bool passed) { call_linux(SYS_EXIT, !passed, NULL, 0); }

// GCC calls these two even in freestanding code.
void *memset(void *to, int byte, size_t count) {
  while (count--) ((char *)to)[count] = (char)byte;
  return to;
}

void *memcpy(void *to, const void *from, size_t count) {
  while (count--) ((char *)to)[count] = ((const char *)from)[count];
  return to;
}

void _start(void) { finish(main() == 0); }
