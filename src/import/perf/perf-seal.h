#pragma once

#include "perf-entry.h"
#include "perf-modules.h"

/* A sealed copy is a piped perf.data in time order, whose samples have only a call chain, with
 * records of our own for what was found outside the file. They are kept in .ember files, so their
 * layouts never change. Texts end in a zero byte. */
enum
{
  PERF_RECORD_SEALED = 0x45420000, /* empty; it comes first */
  PERF_RECORD_SEALED_PLACE,        /* u64 offset, module's key, then for each frame: u32 line, name, file */
  PERF_RECORD_SEALED_MODULE,       /* u32 EmberModuleState, key, build id, file */
  PERF_RECORD_SEALED_FLAWS,        /* u64 where the original was truncated, u64 where it was damaged */
};

typedef struct _PerfSeal PerfSeal;

/* @output and @header must outlive the result. */
PerfSeal *perf_seal_new (GOutputStream *output, const PerfHeader *header, GCancellable *cancellable);
void perf_seal_free (PerfSeal *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfSeal, perf_seal_free)

/* @entry is not a sample. */
void perf_seal_add_entry (PerfSeal *self, const PerfEntry *entry);
/* @chain is as in perf-chain.h. */
void perf_seal_add_sample (PerfSeal *self,
                           const PerfEntry *entry,
                           const PerfEvent *event,
                           guint64 period,
                           const GArray *chain);
/* @frames are of EmberSourceFrame. */
void perf_seal_add_place (PerfSeal *self, const PerfModule *module, guint64 offset, const GArray *frames);

gboolean
perf_seal_finish (PerfSeal *self, const PerfModules *modules, const EmberFacts *facts, GError **error);
