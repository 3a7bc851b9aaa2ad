#pragma once

#include "ember-cell.h"
#include "ember-heap-state.h"
#include "ember-pane.h"

/* A part of the Heap page. Its property "state" is the EmberHeapState that all the parts share. */
#define EMBER_TYPE_HEAP_PANE (ember_heap_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (EmberHeapPane, ember_heap_pane, EMBER, HEAP_PANE, EmberPane)

struct _EmberHeapPaneClass
{
  EmberPaneClass parent_class;

  /* Called while it is on screen and there is a snapshot, with all that has changed since the last call. */
  void (*update) (EmberHeapPane *self, EmberHeapChanges changes);
};

/* Takes any subclass. Returns: (transfer none) */
EmberHeapState *ember_heap_pane_get_state (gpointer self);

/* A count or a size of @snapshot, marked if it is an estimate. */
EmberCellContent
ember_cell_content_of_heap_figure (const EmberHeapSnapshot *snapshot, EmberUnit unit, gint64 value);
