#pragma once

#include "ember-database.h"
#include "ember-native-code.h"
#include "ember-series.h"
#include "heap/ember-heap-model.h"

/* A trace's index, with all but its raw events loaded into arrays. Every id in it has been
 * checked. Immutable, so threads may share it. */
typedef struct
{
  EmberFacts facts;

  /* Indexed by id. Element 0 is a blank that stands for "none". */
  GPtrArray *strings;
  GArray *functions;    /* of EmberFunction */
  GArray *stacks;       /* of EmberStackNode */
  GArray *threads;      /* of EmberThread */
  GArray *object_types; /* of EmberObjectType */
  GArray *event_types;  /* of EmberEventType */
  GArray *counters;     /* of EmberCounter */

  GPtrArray *series;                 /* of EmberSeries, none of them empty */
  GArray *spans[EMBER_N_SPAN_KINDS]; /* of EmberSpan, by start */

  EmberNativeCode *native;

  GPtrArray *heaps; /* of EmberHeapSnapshot, oldest first */

  /*< private >*/
  EmberDatabase *database;
  GStringChunk *texts;
  GArray *event_chunk_ends; /* the time of the last event in each chunk */
} EmberIndex;

/* Blocks; call from any thread. Takes over @database, also when it fails.
 * Returns: (transfer full): the index, or NULL with @error set. */
EmberIndex *ember_index_load (EmberDatabase *database, GError **error);
void ember_index_free (EmberIndex *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberIndex, ember_index_free)

static inline const char *
ember_index_string (const EmberIndex *self, guint32 id)
{
  return g_ptr_array_index (self->strings, id);
}

static inline const EmberFunction *
ember_index_function (const EmberIndex *self, guint32 id)
{
  return &g_array_index (self->functions, EmberFunction, id);
}

static inline const EmberStackNode *
ember_index_stack (const EmberIndex *self, guint32 id)
{
  return &g_array_index (self->stacks, EmberStackNode, id);
}

static inline const EmberThread *
ember_index_thread (const EmberIndex *self, guint32 id)
{
  return &g_array_index (self->threads, EmberThread, id);
}

static inline const EmberObjectType *
ember_index_object_type (const EmberIndex *self, guint32 id)
{
  return &g_array_index (self->object_types, EmberObjectType, id);
}

static inline const EmberEventType *
ember_index_event_type (const EmberIndex *self, guint32 id)
{
  return &g_array_index (self->event_types, EmberEventType, id);
}

static inline const EmberCounter *
ember_index_counter (const EmberIndex *self, guint32 id)
{
  return &g_array_index (self->counters, EmberCounter, id);
}

/* Sorts an array of EmberSpan by start. */
void ember_spans_sort (GArray *spans);
