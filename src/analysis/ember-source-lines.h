#pragma once

#include "ember-profile.h"

typedef struct
{
  const char *file; /* borrowed from the trace */
  guint32 line;
  char *text;      /* without its indentation; NULL if the source is not at hand */
  EmberCost self;  /* of the line itself */
  EmberCost total; /* with what it calls; recursion counts once */
} EmberLineCost;

/* Where in its source one symbol of a profile has its cost. */
typedef struct
{
  GArray *lines;          /* of EmberLineCost, by file and line; empty if the trace has none */
  gboolean may_be_edited; /* a source file is newer than the binary */
} EmberSourceLines;

/* Reads source files, so it blocks; call from any thread. */
EmberSourceLines *ember_source_lines_new (const EmberProfile *profile, guint32 symbol);
void ember_source_lines_free (EmberSourceLines *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSourceLines, ember_source_lines_free)

/* Returns: (transfer full): the positions of the @limit costliest lines, as guint, in the source's order. */
GArray *ember_source_lines_choose (const EmberSourceLines *self, guint limit);
