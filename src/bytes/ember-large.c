#include "ember-large.h"

#include <sys/mman.h>

#define HUGE_PAGE_SIZE ((gsize) 2 << 20)

static gpointer
advise (char *memory, gsize size)
{
  gsize to_boundary = -(gsize) memory % HUGE_PAGE_SIZE;

  if (size >= to_boundary + HUGE_PAGE_SIZE)
    madvise (memory + to_boundary, (size - to_boundary) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
  return memory;
}

gpointer
ember_large_alloc (gsize length, gsize element_size)
{
  return advise (g_malloc_n (length, element_size), length * element_size);
}

gpointer
ember_large_alloc0 (gsize length, gsize element_size)
{
  return advise (g_malloc0_n (length, element_size), length * element_size);
}
