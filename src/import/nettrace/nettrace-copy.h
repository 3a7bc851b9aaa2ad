#pragma once

#include "ember-draft.h"

/* Appends the .nettrace in @file to @draft, unpacked. With @redacts, what is private in its events is
 * scrambled, and an end that cannot be read is left out. Fails with EMBER_ERROR_UNKNOWN_FORMAT if @file
 * is something else. Blocks; call from any thread. */
gboolean
nettrace_copy (GFile *file, gboolean redacts, EmberDraft *draft, GCancellable *cancellable, GError **error);
