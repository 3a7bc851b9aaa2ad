#pragma once

#include "perf-profile.h"
#include "perf-seal.h"
#include "perf-spaces.h"

/* From addresses to the index's frames. Each distinct place in a module is named only once. */
typedef struct _PerfPlaces PerfPlaces;

/* All of these must outlive the result. @seal, which is nullable, is told each name. */
PerfPlaces *perf_places_new (EmberIndexWriter *writer,
                             NativeFunctions *functions,
                             PerfModules *modules,
                             const PerfImportHooks *hooks,
                             PerfSeal *seal);
void perf_places_free (PerfPlaces *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfPlaces, perf_places_free)

/* Takes the body of a PERF_RECORD_SEALED_PLACE. */
void perf_places_learn (PerfPlaces *self, EmberReader body);

/* Returns: (transfer none) (nullable) */
const EmberUnwindRule *perf_places_find_rule (PerfPlaces *self,
                                              const PerfSpace *space,
                                              guint64 address,
                                              const EmberArchitecture *architecture);

/* @chain is as in perf-chain.h. Returns: the index's stack. */
guint32 perf_places_intern_chain (PerfPlaces *self, const PerfSpace *space, gint64 time, const GArray *chain);
