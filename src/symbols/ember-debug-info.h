#pragma once

#include "ember-file-finder.h"

/* A module's DWARF, as far as it tells which calls were inlined, and the lines. For one thread. */
typedef struct _EmberDebugInfo EmberDebugInfo;

/* One level of what an address is in. The texts are borrowed, and may be any bytes. */
typedef struct
{
  const char *name; /* mangled if there is such a name; nullable */
  const char *file; /* nullable */
  guint32 line;
} EmberSourceFrame;

/* @file must outlive the result. Returns: (transfer full) (nullable) */
EmberDebugInfo *ember_debug_info_new (const EmberElf *file, EmberFileFinder *finder);

/* Appends to @frames, an array of EmberSourceFrame, the function that holds @address and then each
 * call that was inlined there. Appends nothing for an address that it does not know. */
void ember_debug_info_describe (EmberDebugInfo *self, guint64 address, GArray *frames);

/* Returns: (transfer none) (nullable): the unwinding rules of .debug_frame. */
struct Dwarf_CFI_s *ember_debug_info_get_rules (EmberDebugInfo *self);

void ember_debug_info_free (EmberDebugInfo *self);
