#pragma once

#include "ember-source.h"

/* A file of mode 0600 that nobody sees half written. All of it blocks; call from any thread. */
typedef struct _EmberDraft EmberDraft;

/* Returns: (transfer full): an empty file beside @destination, or NULL with @error set. */
EmberDraft *ember_draft_new (GFile *destination, GError **error);
/* Returns: (transfer full): an empty file in the temporary folder, which is never committed. */
EmberDraft *ember_draft_new_scratch (GError **error);

/* Takes the file's name away, so that not even a killed process leaves it behind. Its path then
 * leads through /proc, which serves all but SQLite. */
void ember_draft_hide (EmberDraft *self);

const char *ember_draft_get_path (const EmberDraft *self);
GFile *ember_draft_get_file (const EmberDraft *self);

/* Fails at once if the file system has less room than @size. */
gboolean ember_draft_check_room (const EmberDraft *self, guint64 size, GError **error);
gboolean ember_draft_append (EmberDraft *self, gconstpointer data, gsize size, GError **error);
/* Appends what is left of @source, unpacked. */
gboolean ember_draft_append_source (EmberDraft *self, EmberSource *source, GError **error);

/* Flushes the file and gives it the destination's name in one step. Unless @replaces, an existing
 * file stays, and the error is G_IO_ERROR_EXISTS. */
gboolean ember_draft_commit (EmberDraft *self, gboolean replaces, GError **error);

/* Deletes the file, unless it was committed. */
void ember_draft_free (EmberDraft *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDraft, ember_draft_free)
