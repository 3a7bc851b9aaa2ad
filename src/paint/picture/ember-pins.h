#pragma once

#include "ember-note.h"
#include "ember-outline.h"
#include "ember-ruler.h"

/* Where notes are in a view that has just been painted. They go by names and times, so they follow
 * their data through every zoom, size and filter. */

#define EMBER_PIN_SIZE 17

/* What the hits of that view mean. */
typedef struct
{
  const EmberProfile *profile; /* that its branches are of; nullable */
  const EmberTrace *trace;     /* that its spans are of; nullable */
  gboolean has_heap_nodes;     /* it is a retention graph */
  EmberAxis axis;              /* of a timeline; otherwise it has no width */
  guint first_hit;
} EmberStage;

/* Returns: (nullable): the name of the method or type that @note is about. */
const char *ember_note_get_name (const EmberNote *note);

/* Returns: the place in @list of what @note is about, or a box without width. */
EmberBox ember_note_locate (const EmberNote *note, const EmberDisplayList *list, const EmberStage *stage);

/* Returns: (nullable): the branch that best stands for the method of @note. */
EmberBranch *ember_note_find_branch (const EmberNote *note, EmberOutline *outline);

/* Returns: (nullable): the branch at the path of names that @viewpoint has under @key. */
EmberBranch *ember_outline_find_stored (EmberOutline *outline, GVariant *viewpoint, const char *key);

/* Paints a note's number in a disc. */
void ember_paint_pin (EmberPainter *painter, EmberVertex center, guint number);

/* Outlines @place, and paints the number in or beside it where that hides no word, within @bounds. */
void ember_paint_pinned_place (EmberPainter *painter, EmberBox place, EmberBox bounds, guint number);
