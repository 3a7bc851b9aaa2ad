#pragma once

#include <gio/gio.h>

#include "ember-container-format.h"

/* Writes an .ember file of mode 0600, in a few megabytes of memory. The destination is untouched
 * until the writer has finished. All of it blocks; for one thread. Errors do not name the destination. */
typedef struct _EmberContainerWriter EmberContainerWriter;

EmberContainerWriter *ember_container_writer_new (GFile *destination, GError **error);

/* Says something about the capture. ember-context.h has the keys. An empty or NULL @value is left out. */
void ember_container_writer_set_context (EmberContainerWriter *self, const char *key, const char *value);

/* @role is an EMBER_PART_*, and @name a file name without a folder, such as "shop.nettrace". */
gboolean ember_container_writer_add_file (EmberContainerWriter *self,
                                          const char *role,
                                          const char *name,
                                          GFile *file,
                                          GCancellable *cancellable,
                                          GError **error);
gboolean ember_container_writer_add_bytes (EmberContainerWriter *self,
                                           const char *role,
                                           const char *name,
                                           GBytes *bytes,
                                           GError **error);

/* Unless @replaces, an existing file stays, and the error is G_IO_ERROR_EXISTS. */
gboolean ember_container_writer_finish (EmberContainerWriter *self, gboolean replaces, GError **error);
void ember_container_writer_free (EmberContainerWriter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberContainerWriter, ember_container_writer_free)
