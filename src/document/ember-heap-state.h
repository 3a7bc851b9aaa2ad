#pragma once

#include "compare/ember-baseline.h"
#include "heap/ember-heap-series.h"

/* Which heap snapshots a tab compares, and which type or object it asks about. It analyses the snapshots
 * in the background, until it is disposed of. For the main thread.
 *
 * The signal "changed" has the EmberHeapChanges. */
#define EMBER_TYPE_HEAP_STATE (ember_heap_state_get_type ())
G_DECLARE_FINAL_TYPE (EmberHeapState, ember_heap_state, EMBER, HEAP_STATE, GObject)

typedef enum
{
  EMBER_HEAP_SIDES_CHANGED = 1 << 0, /* they are others, or have been analysed */
  EMBER_HEAP_FOCUS_CHANGED = 1 << 1,
} EmberHeapChanges;

typedef struct
{
  guint32 type; /* 0 for none */
  guint32 node; /* one of its instances, or EMBER_NO_NODE for all */
} EmberHeapFocus;

/* The series is the snapshots of each run of @baseline (nullable), and then those of @trace. */
void ember_heap_state_follow (EmberHeapState *self, EmberTrace *trace, EmberBaseline *baseline);

/* Returns: (transfer none): an array of EmberHeapSide that are not analysed. It never changes. */
GArray *ember_heap_state_get_series (EmberHeapState *self);

/* Positions are in the series. That of the base is negative for none. */
int ember_heap_state_get_position (EmberHeapState *self);
int ember_heap_state_get_base_position (EmberHeapState *self);
void ember_heap_state_choose (EmberHeapState *self, int position, int base_position);
/* Shows another snapshot, against an earlier one if there is any. */
void ember_heap_state_go_to (EmberHeapState *self, int position);

/* Either may be none. They get their heaps at the same time. */
const EmberHeapSide *ember_heap_state_get_side (EmberHeapState *self);
const EmberHeapSide *ember_heap_state_get_base (EmberHeapState *self);
/* Returns: (nullable): why they never will. */
const GError *ember_heap_state_get_error (EmberHeapState *self);

EmberHeapFocus ember_heap_state_get_focus (EmberHeapState *self);
void ember_heap_state_set_focus (EmberHeapState *self, EmberHeapFocus focus);
/* Takes effect only until the user has chosen. */
void ember_heap_state_suggest (EmberHeapState *self, guint32 type);

/* Like setting the focus, but there is a way back. */
void ember_heap_state_visit (EmberHeapState *self, EmberHeapFocus focus);
gboolean ember_heap_state_can_go_back (EmberHeapState *self);
void ember_heap_state_go_back (EmberHeapState *self);

/* The part of the state that background work begins from. */
typedef struct
{
  EmberHeapSide side;
  EmberHeapSide base;
  EmberHeapFocus focus;
} EmberHeapSubject;

EmberHeapSubject *ember_heap_state_dup_subject (EmberHeapState *self);
void ember_heap_subject_free (EmberHeapSubject *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberHeapSubject, ember_heap_subject_free)
