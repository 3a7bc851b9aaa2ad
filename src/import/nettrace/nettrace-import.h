#pragma once

#include "ember-id-map.h"
#include "ember-import.h"

/* A nettrace that shares its index, and its clock, with the kernel's record of the same run. */
typedef struct _NettraceImport NettraceImport;

/* All zeros is a plain import. */
typedef struct
{
  guint64 origin;              /* the ticks at time 0, in place of the file's own start */
  const EmberIdMap *outer_ids; /* nullable: of threads, by the ids that they have in their container */
  struct _NativeSchedule
      *schedule; /* nullable: gets the stacks at which the runtime's sampler found threads */
} NettraceSharing;

/* @writer has no frames yet. Returns: (transfer full): the finished import, or NULL with @error set. */
NettraceImport *nettrace_import_shared (EmberSource *source,
                                        EmberIndexWriter *writer,
                                        const NettraceSharing *sharing,
                                        GError **error);

/* For frames that the kernel sampled. @is_inferred gives the function that role.
 * Returns: the writer's function for the method that held @address at @time, or 0. */
guint32
nettrace_import_find_function (NettraceImport *self, guint64 address, gint64 time, gboolean is_inferred);

/* Returns: the ticks at time 0. */
guint64 nettrace_import_get_origin (const NettraceImport *self);

void nettrace_import_free (NettraceImport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (NettraceImport, nettrace_import_free)
