#pragma once

#include "ember-event-list.h"
#include "ember-profile.h"

/* A selection, and what is being looked at in it. Stored, it is a dictionary that speaks of names
 * and times and not of ids, so it outlives the index: see help/reference/ember-format.md. */
typedef struct
{
  EmberQuery query;
  char *page; /* nullable, as are all the pointers below */
  gboolean is_inverted;
  GArray *zoom; /* a path: see ember-outline.h */

  /* The focus: at most one of a method, a span, an event and a heap type. With none, the range is meant. */
  guint32 symbol;
  GArray *path;
  const EmberSpan *span;
  EmberRawEvent event; /* its type is NULL for none */
  char *heap_type;
  char *heap_node; /* a step on the paths that keep that type alive */
} EmberViewpoint;

/* @symbols is the table that the ids in @self refer to. Returns: (transfer floating) */
GVariant *
ember_viewpoint_store (const EmberViewpoint *self, const EmberTrace *trace, const EmberSymbolTable *symbols);

/* Leaves out whatever @trace does not have. Blocks; call from any thread but the main one.
 * Returns: (transfer full) */
EmberViewpoint *ember_viewpoint_restore (GVariant *stored, EmberTrace *trace);
void ember_viewpoint_free (EmberViewpoint *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberViewpoint, ember_viewpoint_free)

/* Returns: (transfer full): what a stored viewpoint is about, in a few words. It does not block. */
char *ember_viewpoint_dup_subject (GVariant *stored, const EmberTrace *trace);

/* Returns: (nullable): the span that a stored viewpoint has the focus on. It does not block. */
const EmberSpan *ember_viewpoint_find_span (GVariant *stored, const EmberTrace *trace);
