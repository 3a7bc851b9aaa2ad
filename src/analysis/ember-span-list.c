#include "ember-span-list.h"

#include <stdlib.h>
#include <string.h>

#include "ember-id-map.h"
#include "ember-vocabulary.h"

#define COLLECTIONS                                                         \
  (EMBER_KIND (EMBER_SPAN_GC_PAUSE) | EMBER_KIND (EMBER_SPAN_GC_BLOCKING) | \
   EMBER_KIND (EMBER_SPAN_GC_BACKGROUND))
#define WITHOUT_CALLER (COLLECTIONS | EMBER_KIND (EMBER_SPAN_REQUEST) | EMBER_KIND (EMBER_SPAN_POOL))
#define PARTS_OF_REQUESTS                                                                           \
  (EMBER_KIND (EMBER_SPAN_GC_PAUSE) | EMBER_KIND (EMBER_SPAN_LOCK) | EMBER_KIND (EMBER_SPAN_WAIT) | \
   EMBER_KIND (EMBER_SPAN_HTTP) | EMBER_KIND (EMBER_SPAN_CONNECT) | EMBER_KIND (EMBER_SPAN_QUERY) | \
   EMBER_KIND (EMBER_SPAN_ACTIVITY))

static int
compare_numbers (gint64 a, gint64 b)
{
  return (a > b) - (a < b);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return compare_numbers ((*(const EmberSpan *const *) a)->start, (*(const EmberSpan *const *) b)->start);
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return compare_numbers ((*(const EmberSpan *const *) b)->duration,
                          (*(const EmberSpan *const *) a)->duration);
}

static gboolean
passes_frame_terms (EmberFilter *filter, const EmberSpan *span)
{
  return (EMBER_KIND (span->kind) & WITHOUT_CALLER) || ember_filter_keeps_stack (filter, span->stack);
}

gboolean
ember_span_is_listed (const EmberTrace *trace, EmberFilter *filter, const EmberSpan *span)
{
  const EmberSpanKindInfo *kind = &ember_span_kinds[span->kind];

  return filter == NULL ||
         (passes_frame_terms (filter, span) &&
          ember_filter_keeps_event (filter, (const char *[]){ kind->id, kind->family, NULL },
                                    ember_trace_get_string (trace, span->name), span->duration));
}

static void
select_kind (const GArray *spans, const EmberQuery *query, EmberSpanReach reach, GPtrArray *selected)
{
  gsize first = reach == EMBER_SPANS_STARTING
                    ? ember_find_time (spans->data, spans->len, sizeof (EmberSpan), query->range.from)
                    : 0;
  gsize end = ember_find_time (spans->data, spans->len, sizeof (EmberSpan), query->range.to);

  for (gsize i = first; i < end; i++)
    {
      EmberSpan *span = &g_array_index (spans, EmberSpan, i);

      if ((span->start >= query->range.from || ember_span_end (span) > query->range.from) &&
          ((EMBER_KIND (span->kind) & COLLECTIONS) || ember_query_has_thread (query, span->thread)) &&
          passes_frame_terms (query->filter, span))
        g_ptr_array_add (selected, span);
    }
}

GPtrArray *
ember_spans_select (const EmberTrace *trace,
                    const EmberQuery *query,
                    EmberSpanKinds kinds,
                    EmberSpanReach reach)
{
  GPtrArray *selected = g_ptr_array_new ();

  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if (kinds & EMBER_KIND (kind))
      select_kind (trace->spans[kind], query, reach, selected);
  if (kinds & (kinds - 1))
    g_ptr_array_sort (selected, compare_starts);
  return selected;
}

GPtrArray *
ember_spans_list (const EmberTrace *trace,
                  const EmberQuery *query,
                  EmberSpanKinds kinds,
                  EmberSpanReach reach)
{
  GPtrArray *spans = ember_spans_select (trace, query, kinds, reach);
  guint n_kept = 0;

  for (guint i = 0; i < spans->len; i++)
    if (ember_span_is_listed (trace, query->filter, spans->pdata[i]))
      spans->pdata[n_kept++] = spans->pdata[i];
  g_ptr_array_set_size (spans, (int) n_kept);
  return spans;
}

void
ember_spans_keep_matching (const EmberTrace *trace, GPtrArray *spans, const char *text)
{
  guint n_kept = 0;

  for (guint i = 0; i < spans->len; i++)
    {
      const EmberSpan *span = g_ptr_array_index (spans, i);

      if (strcasestr (ember_trace_get_string (trace, span->name), text) != NULL ||
          strcasestr (ember_trace_get_string (trace, span->group), text) != NULL ||
          strcasestr (ember_trace_get_string (trace, span->fields), text) != NULL)
        spans->pdata[n_kept++] = spans->pdata[i];
    }
  g_ptr_array_set_size (spans, (int) n_kept);
}

void
ember_spans_sort_longest_first (GPtrArray *spans)
{
  g_ptr_array_sort (spans, compare_longest_first);
}

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  return compare_numbers (*(const gint64 *) a, *(const gint64 *) b);
}

static gint64
percentile (const gint64 *sorted, guint length, guint percent)
{
  return length > 0 ? sorted[((guint64) length * percent + 99) / 100 - 1] : 0;
}

EmberSpanStatistics
ember_spans_measure (const GPtrArray *spans)
{
  EmberSpanStatistics statistics = { .count = spans->len };
  g_autofree gint64 *durations = g_new0 (gint64, spans->len + 1);

  for (guint i = 0; i < spans->len; i++)
    {
      const EmberSpan *span = g_ptr_array_index (spans, i);

      statistics.n_failed += (span->flags & EMBER_SPAN_FAILED) != 0;
      statistics.n_with_status += (span->flags & EMBER_SPAN_HAS_STATUS) != 0;
      if (ember_span_is_timed (span))
        {
          durations[statistics.n_timed++] = span->duration;
          statistics.sum += span->duration;
        }
    }

  if (statistics.sum > 0)
    qsort (durations, statistics.n_timed, sizeof *durations, compare_durations);
  statistics.p50 = percentile (durations, statistics.n_timed, 50);
  statistics.p95 = percentile (durations, statistics.n_timed, 95);
  statistics.p99 = percentile (durations, statistics.n_timed, 99);
  statistics.max = percentile (durations, statistics.n_timed, 100);
  return statistics;
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const EmberSpanStatistics *first = &((const EmberSpanGroup *) a)->statistics;
  const EmberSpanStatistics *second = &((const EmberSpanGroup *) b)->statistics;

  return first->sum != second->sum ? compare_numbers (second->sum, first->sum)
                                   : compare_numbers (second->count, first->count);
}

static EmberSpanGroup
summarise (const GPtrArray *members)
{
  EmberSpanGroup group = { g_ptr_array_index (members, 0), ember_spans_measure (members) };

  for (guint i = 1; i < members->len; i++)
    if (((const EmberSpan *) g_ptr_array_index (members, i))->duration > group.longest->duration)
      group.longest = g_ptr_array_index (members, i);
  return group;
}

GArray *
ember_spans_group (EmberTrace *trace, const GPtrArray *spans, EmberSpanGrouping grouping)
{
  /* Through the tree, so that one path of calls is one group whichever tiers of code it ran. */
  const EmberCallTree *tree = ember_trace_get_tree (trace, (EmberShape){ 0 });
  g_autoptr (GPtrArray) members = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_auto (EmberIdMap) positions = { 0 };
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (EmberSpanGroup));

  for (guint i = 0; i < spans->len; i++)
    {
      EmberSpan *span = g_ptr_array_index (spans, i);
      guint32 *position =
          ember_id_map_slot (&positions, ember_id_pair (span->kind, grouping == EMBER_GROUP_BY_NAME
                                                                        ? span->group
                                                                        : tree->node_of_stack[span->stack]));

      if (*position == 0)
        {
          g_ptr_array_add (members, g_ptr_array_new ());
          *position = members->len;
        }
      g_ptr_array_add (g_ptr_array_index (members, *position - 1), span);
    }

  for (guint i = 0; i < members->len; i++)
    {
      EmberSpanGroup group = summarise (g_ptr_array_index (members, i));

      g_array_append_val (groups, group);
    }
  g_array_sort (groups, compare_groups);
  return groups;
}

/* Where events carry no activity ids, sharing the request's thread is the best sign that is left. */
static gboolean
is_part_of (const EmberSpan *span, const EmberSpan *request)
{
  if (span->kind == EMBER_SPAN_GC_PAUSE)
    return TRUE;
  return span->request != 0 ? span->request == request->request
                            : span->kind == EMBER_SPAN_LOCK && span->thread == request->thread;
}

GPtrArray *
ember_spans_of_request (const EmberTrace *trace, const EmberSpan *request)
{
  EmberQuery query = { .range = { request->start, ember_span_end (request) + 1 } };
  g_autoptr (GPtrArray) candidates =
      ember_spans_select (trace, &query, PARTS_OF_REQUESTS, EMBER_SPANS_OVERLAPPING);
  GPtrArray *parts = g_ptr_array_new ();

  g_ptr_array_add (parts, (gpointer) request);
  for (guint i = 0; i < candidates->len; i++)
    if (is_part_of (g_ptr_array_index (candidates, i), request))
      g_ptr_array_add (parts, g_ptr_array_index (candidates, i));
  return parts;
}

const EmberSpan *
ember_trace_find_request (const EmberTrace *trace, guint32 serial)
{
  const GArray *requests = trace->spans[EMBER_SPAN_REQUEST];

  for (guint i = 0; i < requests->len; i++)
    if (g_array_index (requests, EmberSpan, i).request == serial)
      return &g_array_index (requests, EmberSpan, i);
  return NULL;
}

const EmberFunction *
ember_trace_blame (const EmberTrace *trace, guint32 stack)
{
  const EmberFunction *innermost = NULL;

  for (; stack != 0; stack = ember_index_stack (trace->index, stack)->parent)
    {
      const EmberFunction *function =
          ember_index_function (trace->index, ember_index_stack (trace->index, stack)->function);

      if (function->owner == EMBER_OWNER_MINE)
        return function;
      if (innermost == NULL && function->owner == EMBER_OWNER_LIBRARY)
        innermost = function;
    }
  return innermost;
}

EmberRange
ember_span_get_range (const EmberSpan *span)
{
  gint64 margin = span->duration == 0 ? EMBER_MILLISECOND : 0;

  return (EmberRange){ span->start - margin, ember_span_end (span) + margin };
}

const EmberSpan *
ember_trace_step_span (const EmberTrace *trace,
                       EmberSpanKind kind,
                       const EmberSpan *span,
                       gint64 time,
                       int direction)
{
  const GArray *spans = trace->spans[kind];
  gint64 position;

  if (span != NULL && span->kind == kind)
    position = span - (const EmberSpan *) spans->data + direction;
  else
    position = (gint64) ember_find_time (spans->data, spans->len, sizeof (EmberSpan), time) - (direction < 0);
  return position >= 0 && position < spans->len ? &g_array_index (spans, EmberSpan, position) : NULL;
}

const char *
ember_span_kinds_to_id (EmberSpanKinds kinds)
{
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if (kinds == EMBER_KIND (kind))
      return ember_span_kinds[kind].id;
  return kinds == EMBER_STALL_KINDS ? "stalls" : kinds == EMBER_TIMELINE_KINDS ? "all" : "";
}

EmberSpanKinds
ember_span_kinds_from_id (const char *id, EmberSpanKinds fallback)
{
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if (g_str_equal (id, ember_span_kinds[kind].id))
      return EMBER_KIND (kind);
  return g_str_equal (id, "stalls") ? EMBER_STALL_KINDS
         : g_str_equal (id, "all")  ? EMBER_TIMELINE_KINDS
                                    : fallback;
}

EmberSpanKinds
ember_span_kinds_named (const char *name)
{
  EmberSpanKinds kinds = 0;

  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if (g_str_equal (name, ember_span_kinds[kind].id) || g_str_equal (name, ember_span_kinds[kind].family))
      kinds |= EMBER_KIND (kind);
  return kinds;
}
