#pragma once

#include "ember-binary.h"
#include "ember-native-code.h"
#include "ember-text-symbols.h"
#include "perf-header.h"

/* The code that a recording names, and where its names come from. Files are looked for only once a
 * sample has fallen in them. */
typedef struct _PerfModules PerfModules;

typedef enum
{
  PERF_MODULE_BINARY,
  PERF_MODULE_JIT,      /* one process's generated code; its offsets are addresses */
  PERF_MODULE_ASSEMBLY, /* a .NET assembly's precompiled code */
  PERF_MODULE_KERNEL,   /* its offsets are addresses */
  PERF_MODULE_NONE,     /* what no mapping covers; likewise */
} PerfModuleKind;

typedef struct
{
  const char *key; /* tells it from others of the same path */
  PerfModuleKind kind;
  EmberBinaryIdentity identity;
  EmberIdMap places; /* by offset; for perf-places.c */

  gboolean is_used;
  EmberModule summary; /* once it is used */
  EmberBinary *binary; /* nullable */
} PerfModule;

/* @header must outlive the result. Takes over @finder. */
PerfModules *perf_modules_new (const PerfHeader *header, EmberFileFinder *finder);
void perf_modules_free (PerfModules *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfModules, perf_modules_free)

/* These return (transfer none). */
PerfModule *perf_modules_intern (PerfModules *self, guint32 pid, const EmberBinaryIdentity *mapped);
PerfModule *perf_modules_get_kernel (PerfModules *self);
PerfModule *perf_modules_get_none (PerfModules *self);

/* Takes note of a mapping of the kernel's, whose `code_offset` is the address of the symbol after its path.
 */
void perf_modules_map_kernel (PerfModules *self, const EmberBinaryIdentity *mapped);

/* Says that a sample has fallen in @module, which must be so before it is described. */
void perf_modules_use (PerfModules *self, PerfModule *module);

/* Fills @frames as ember_binary_describe() does. @offset is at @address in the process @pid, which
 * was forked from @first_pid. */
void perf_modules_describe (PerfModules *self,
                            PerfModule *module,
                            guint64 offset,
                            guint32 pid,
                            guint32 first_pid,
                            guint64 address,
                            GArray *frames);
/* Returns: (transfer full) (nullable) */
EmberUnwindRule *perf_modules_find_rule (PerfModules *self,
                                         PerfModule *module,
                                         guint64 offset,
                                         const EmberArchitecture *architecture);

/* From now on names are those of a sealed copy. A binary is looked for only to name what that does not. */
void perf_modules_set_sealed (PerfModules *self);

/* Returns: (transfer none): of PerfModule, those that are used. */
GPtrArray *perf_modules_list_used (const PerfModules *self);
/* Returns: (transfer none) (nullable) */
PerfModule *perf_modules_find (const PerfModules *self, const char *key);
const char *perf_modules_keep (PerfModules *self, const char *text);

void perf_modules_store (const PerfModules *self, EmberDatabase *database);
