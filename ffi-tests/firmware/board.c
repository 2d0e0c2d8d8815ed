// Start-up and measurement on QEMU's mps2-an386. Output goes through semihosting.
#include "board.h"

#include <stddef.h>

extern uint32_t data_start[], data_end[], data_image[], heap_start[], stack_top[];
int main(void);

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define FPU_ACCESS REGISTER(0xE000ED88)
#define TIMER_CONTROL REGISTER(0x40000000)
#define TIMER_VALUE REGISTER(0x40000004)
#define TIMER_RELOAD REGISTER(0x40000008)

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, APPLICATION_EXIT = 0x20026, RUN_TIME_ERROR = 0x20023 };
// With `-icount shift=0` an instruction takes 1 ns, and the timer runs at 25 MHz.
enum { INSTRUCTIONS_PER_TICK = 40 };
// Fills free RAM at reset, so that the stack leaves a trace of its depth.
static const uint32_t PAINT = 0xC5A3D00Du;

static char *heap_end = (char *)heap_start;

static void semihost(uint32_t operation, uintptr_t argument) {
  register uint32_t r0 __asm__("r0") = operation;
  register uintptr_t r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text) { semihost(SYS_WRITE0, (uintptr_t)text); }

uint64_t instructions(void) { return (uint64_t)~TIMER_VALUE * INSTRUCTIONS_PER_TICK; }

void finish(bool passed) { semihost(SYS_EXIT, passed ? APPLICATION_EXIT : RUN_TIME_ERROR); }

static void fault(void) { require(false, "a processor fault"); }

// Newlib's allocator grows the heap through this, and never shrinks it.
void *_sbrk(ptrdiff_t increase) {
  char here;
  if (increase > &here - heap_end) return (void *)-1;
  heap_end += increase;
  return heap_end - increase;
}

void reset(void) {
#ifdef __ARM_FP
  FPU_ACCESS |= 0xFu << 20;
  __asm__ volatile("dsb; isb");
#endif
  volatile uint32_t *word = data_start, *stack;
  __asm__ volatile("mov %0, sp" : "=r"(stack));
  for (const uint32_t *from = data_image; word < data_end;) *word++ = *from++;
  while (word < heap_start) *word++ = 0;
  while (word < stack) *word++ = PAINT;
  TIMER_RELOAD = TIMER_VALUE = ~0u;
  TIMER_CONTROL = 1;

  REQUIRE(main() == 0);

  for (word = (uint32_t *)(((uintptr_t)heap_end + 3) & ~3u); *word == PAINT;) word++;
  const int32_t depth = (char *)stack_top - (char *)word;
  report("heap", heap_end - (char *)heap_start);
  report("stack", depth);
  report("ram", heap_end - (char *)data_start + depth);
  finish(true);
}

__attribute__((section(".vectors"), used)) static const struct {
  uint32_t *stack;
  void (*handlers[6])(void);
} vectors = {stack_top, {reset, fault, fault, fault, fault, fault}};
