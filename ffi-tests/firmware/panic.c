// Defines no hook, so this must end in a processor fault.
#include "board.h"

int main(void) {
  samedist_hook_panic();
  return 0;
}
