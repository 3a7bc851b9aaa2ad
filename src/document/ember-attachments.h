#pragma once

#include "compare/ember-baseline.h"
#include "ember-note.h"
#include "ember-open.h"

/* What comes with a trace: from its file if that is a bundle, and from the user's own notes.
 * All of it blocks; call from any thread. */
typedef struct
{
  GPtrArray *notes;
  char *fingerprint;        /* NULL for a pipe, whose notes cannot be kept */
  GPtrArray *bundled_notes; /* nullable, as is all below */
  GVariant *viewpoint;
  GVariant *comparison;
  GError *error; /* why some of it is missing */
} EmberAttachments;

/* Returns: (transfer full): never NULL. */
EmberAttachments *ember_attachments_load (GFile *file, GCancellable *cancellable);
void ember_attachments_free (EmberAttachments *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAttachments, ember_attachments_free)

/* For a bundle with a comparison, whose file is @file and whose trace is @trace.
 * Returns: (transfer full): its baseline, or NULL with @error set. */
EmberBaseline *ember_attachments_open_baseline (const EmberAttachments *self,
                                                GFile *file,
                                                EmberTrace *trace,
                                                const EmberOpenOptions *options,
                                                GCancellable *cancellable,
                                                GError **error);
