#include "ember-large.h"

#include <sys/mman.h>

#define HUGE_PAGE_SIZE ((gsize) 2 << 20)

gpointer
ember_large_alloc0 (gsize length, gsize element_size)
{
  char *memory = g_malloc0_n (length, element_size);
  gsize size = length * element_size;
  gsize to_boundary = -(gsize) memory % HUGE_PAGE_SIZE;

  if (size >= to_boundary + HUGE_PAGE_SIZE)
    madvise (memory + to_boundary, (size - to_boundary) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
  return memory;
}
