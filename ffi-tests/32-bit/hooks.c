// What the library needs when it is built without Rust's standard library.
#include <samedist.h>
#include <stdlib.h>

void samedist_hook_panic(void) { abort(); }

void *samedist_hook_allocate(size_t size, size_t alignment) {
  return aligned_alloc(alignment, size);
}

void samedist_hook_free(void *pointer, size_t size) {
  (void)size;
  free(pointer);
}
