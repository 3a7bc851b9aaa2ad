#pragma once

#include "ember-index-writer.h"
#include "ember-index.h"

/* An index as a file, for a bundle that holds no original. All of it blocks; call from any thread. */

/* Returns: (transfer full): all that @index holds, or NULL with @error set. */
GBytes *ember_model_store (const EmberIndex *index, GError **error);

/* Checks @model, which may come from anywhere, and gives its content to @writer, which is empty. */
gboolean
ember_model_import (GBytes *model, EmberIndexWriter *writer, GCancellable *cancellable, GError **error);
