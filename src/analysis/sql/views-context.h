#pragma once

#include "sql/ember-views.h"

/* What the views keep while one statement runs. Each fills in its own part when it is opened. */
typedef struct
{
  EmberTrace *trace;
  const EmberIndex *index;
  EmberQuery query;
  const EmberCallTree *tree;
  GCancellable *cancellable;
  char *text; /* of the last cell that had to be put together */

  GArray *methods;      /* symbols, as guint32 */
  GArray *first_frames; /* for each stack, its first row of `frames`, as gint64; and then their number */
  guint32 path_node;
  GArray *path;
  GPtrArray *spans;
  GArray *first_points; /* likewise, for each counter */
  GArray *events;
  GPtrArray *payloads; /* of GBytes, for a run of events */
  gint64 first_payload;
  GArray *heaps;
  GArray *heap_types;
  GArray *heap_objects;
  GArray *heap_references;
} ViewsContext;

extern const EmberSqlView views_samples, views_stacks, views_frames, views_methods, views_threads,
    views_spans, views_counters, views_events, views_heap_types, views_heap_objects, views_heap_references;

/* Takes over @text. */
EmberSqlValue views_keep_text (ViewsContext *self, char *text);

static inline EmberSqlValue
views_milliseconds (gint64 nanoseconds)
{
  return ember_sql_real ((double) nanoseconds / EMBER_MILLISECOND);
}

static inline EmberSqlValue
views_stack_id (const ViewsContext *self, guint32 stack)
{
  return ember_sql_id (self->tree->node_of_stack[stack]);
}

/* @firsts has the first row of each group, as gint64. Returns: the group that @row is in. */
static inline guint
views_find_group (const GArray *firsts, gint64 row)
{
  return ember_find_time (firsts->data, firsts->len, sizeof (gint64), row + 1) - 1;
}
