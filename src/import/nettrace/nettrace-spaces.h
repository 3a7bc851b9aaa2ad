#pragma once

#include <glib.h>

/* A file of version 6 can hold many processes, each with an address space of its own. The top
 * bits of an address say nothing that the bit beneath them does not, so the number of the space
 * goes there, and one map of code or frames serves all. Earlier versions have only space 0. */

#define NETTRACE_SPACE_LIMIT 0x7fff
#define NETTRACE_SPACE_SHIFT 48

/* Doing this twice gives the address back. */
static inline guint64
nettrace_address_in_space (guint64 address, guint space)
{
  return address ^ (guint64) space << NETTRACE_SPACE_SHIFT;
}

/* What version 6 says of one of the index's threads. */
typedef struct
{
  guint space;
  guint32 pid;
  guint64 tid;
  const char *name; /* nullable */
} NettraceOwner;

/* Returns: all zeros for a thread of which nothing was said. */
static inline NettraceOwner
nettrace_find_owner (const GArray *owners, guint32 thread)
{
  return thread < owners->len ? g_array_index (owners, NettraceOwner, thread) : (NettraceOwner){ 0 };
}
