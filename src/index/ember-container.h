#pragma once

#include "ember-container-format.h"
#include "ember-draft.h"
#include "ember-source.h"

/* An .ember file, open for reading. It is trusted no more than any other input. All of it blocks;
 * for one thread. */
typedef struct _EmberContainer EmberContainer;

gboolean ember_container_recognise (EmberReader head);

/* Reads a copy of the rest of @source, so that the file may be packed, remote or a pipe.
 * Returns: (transfer full): the container, or NULL with @error set. */
EmberContainer *ember_container_open_source (EmberSource *source, GError **error);

/* Fails with EMBER_ERROR_UNKNOWN_FORMAT if @file is something else. */
EmberContainer *ember_container_open (GFile *file, GCancellable *cancellable, GError **error);

/* Returns: (transfer none): the context, packed as ember-fields.h describes. */
const char *ember_container_get_context (const EmberContainer *self);

/* Returns: (transfer none) (nullable): the name of the part with @role, if there is one. */
const char *ember_container_get_name (const EmberContainer *self, const char *role);

/* Returns: (transfer full): a nameless file with the part's content, or NULL with @error set. */
EmberDraft *
ember_container_extract (EmberContainer *self, const char *role, GCancellable *cancellable, GError **error);

/* For parts of a few megabytes. Returns: (transfer full): the content, or NULL with @error set. */
GBytes *ember_container_read (EmberContainer *self, const char *role, GError **error);

void ember_container_free (EmberContainer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberContainer, ember_container_free)
