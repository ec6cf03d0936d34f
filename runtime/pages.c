// On Linux these are mappings. That keeps `malloc` out of static programs, of
// which it would be a third, and lets a piece grow with no copy.

#include "runtime/pages.h"

#include "runtime/failure.h"

#ifdef __linux__

#include <sys/mman.h>

/// From this size a piece asks for huge pages, which spare it most of its page
/// faults and misses in the processor's address cache.
enum { kHugeSize = 4 << 20 };

void* refract_resize_pages(void* old, size_t old_size, size_t size) {
  void* pages = old != NULL ? mremap(old, old_size, size, MREMAP_MAYMOVE)
                            : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    refract_fail_out_of_memory(size);
  }
  if (size >= kHugeSize) {
    madvise(pages, size, MADV_HUGEPAGE);
  }
  return pages;
}

void refract_free_pages(void* pages, size_t size) { munmap(pages, size); }

#else

#include <stdlib.h>

void* refract_resize_pages(void* old, size_t old_size, size_t size) {
  (void)old_size;
  void* pages = realloc(old, size);
  if (pages == NULL) {
    refract_fail_out_of_memory(size);
  }
  return pages;
}

void refract_free_pages(void* pages, size_t size) {
  (void)size;
  free(pages);
}

#endif
