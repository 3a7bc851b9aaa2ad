#pragma once

#include "perf-places.h"

/* A chain is an array of guint64 as the kernel makes them: addresses, innermost first, among marks
 * that say whose they are. The first address after a PERF_CONTEXT mark is where the thread was, and
 * the others are return addresses. These two marks are our own. */
#define PERF_CHAIN_INFERRED ((guint64) -3001) /* the next address was put back by a heuristic */
#define PERF_CHAIN_CUT ((guint64) -3002)      /* there were more callers */

static inline gboolean
perf_chain_is_mark (guint64 word)
{
  return word >= PERF_CONTEXT_MAX;
}

/* Fills @chain for @sample, unwinding its copy of the stack if it has one. @architecture is nullable. */
void perf_chain_build (GArray *chain,
                       const PerfEntry *sample,
                       PerfPlaces *places,
                       const PerfSpace *space,
                       const EmberArchitecture *architecture);
