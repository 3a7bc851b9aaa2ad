#pragma once

#include <glib.h>

/* Names that come as a text file: the kernel's list, or the map that a JIT compiler writes for perf.
 * Lines that make no sense are skipped, as the last one of a running program's map may. */
typedef struct _EmberTextSymbols EmberTextSymbols;

/* The kernel moves at each start: @anchor is a symbol that was at @address when it was recorded, or empty.
 * Both block, and return (transfer full), or NULL if there are no addresses in the file. */
EmberTextSymbols *ember_text_symbols_read_kallsyms (const char *path, const char *anchor, guint64 address);
EmberTextSymbols *ember_text_symbols_read_perf_map (const char *path);

/* Returns: (transfer none) (nullable) */
const char *ember_text_symbols_lookup (EmberTextSymbols *self, guint64 address);
void ember_text_symbols_free (EmberTextSymbols *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTextSymbols, ember_text_symbols_free)
