#include "ember-event-list.h"

#include <string.h>

#include "ember-event-cursor.h"
#include "ember-fields.h"
#include "ember-payload.h"

typedef enum
{
  SKIP,
  TAKE,
  TAKE_IF_PAYLOAD_MATCHES
} Verdict;

typedef struct
{
  const EmberIndex *index;
  const EmberQuery *query;
  const char *text;
  guint8 *verdicts; /* by event type */
  GString *fields;
  EmberRawEventFunc func;
  gpointer user_data;
} Visit;

char *
ember_event_type_dup_name (const EmberEventType *type)
{
  return g_strconcat (type->provider, "/", type->name, NULL);
}

static Verdict
judge (const EmberEventType *type, EmberEventSearch search, const EmberFilter *filter)
{
  g_autofree char *name = ember_event_type_dup_name (type);

  if (!ember_filter_keeps_event (filter, (const char *[]){ NULL }, name, 0))
    return SKIP;
  if (search.name_pattern != NULL && !g_pattern_match_simple (search.name_pattern, name) &&
      !g_pattern_match_simple (search.name_pattern, type->name))
    return SKIP;
  return search.text == NULL || strcasestr (name, search.text) != NULL ? TAKE : TAKE_IF_PAYLOAD_MATCHES;
}

static void
add_activity (GString *fields, const char *layout, const guint8 *id)
{
  if (id != NULL)
    ember_payload_decode (layout, ember_reader (id, EMBER_ACTIVITY_ID_SIZE), fields);
}

static gboolean
visit_event (const EmberEvent *event, gpointer user_data)
{
  Visit *visit = user_data;
  EmberRawEvent decoded = { event->time, ember_index_event_type (visit->index, event->type), event->thread,
                            event->stack };
  gboolean carry_on;

  if (visit->verdicts[event->type] == SKIP ||
      !ember_query_selects (visit->query, event->thread, event->stack))
    return TRUE;

  ember_payload_decode (decoded.type->layout, ember_reader (event->payload, event->payload_size),
                        g_string_truncate (visit->fields, 0));
  add_activity (visit->fields, "guid:ActivityID", event->activity);
  add_activity (visit->fields, "guid:RelatedActivityID", event->related_activity);
  if (visit->verdicts[event->type] == TAKE_IF_PAYLOAD_MATCHES &&
      strcasestr (visit->fields->str, visit->text) == NULL)
    return TRUE;

  decoded.fields = g_strdup (visit->fields->str);
  carry_on = visit->func (&decoded, visit->user_data);
  g_free (decoded.fields);
  return carry_on;
}

gboolean
ember_raw_events_each (const EmberTrace *trace,
                       const EmberQuery *query,
                       EmberEventSearch search,
                       EmberRawEventFunc func,
                       gpointer user_data,
                       GCancellable *cancellable,
                       GError **error)
{
  const EmberIndex *index = trace->index;
  g_autofree guint8 *verdicts = g_malloc0 (index->event_types->len);
  g_autoptr (GString) fields = g_string_new (NULL);
  Visit visit = { index, query, search.text, verdicts, fields, func, user_data };

  for (guint32 id = 1; id < index->event_types->len; id++)
    verdicts[id] = judge (ember_index_event_type (index, id), search, query->filter);
  return ember_index_each_event (index, query->range.from, query->range.to, visit_event, &visit, cancellable,
                                 error);
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return strcmp (a, b);
}

GTree *
ember_trace_count_events (const EmberTrace *trace, gint64 *total)
{
  GTree *counts = g_tree_new_full (compare_names, NULL, g_free, g_free);

  *total = 0;
  for (guint32 id = 1; id < trace->index->event_types->len; id++)
    {
      const EmberEventType *type = ember_index_event_type (trace->index, id);
      g_autofree char *name = ember_event_type_dup_name (type);
      const gint64 *earlier = g_tree_lookup (counts, name);
      gint64 count = type->count + (earlier != NULL ? *earlier : 0);

      *total += type->count;
      if (count > 0)
        g_tree_insert (counts, g_steal_pointer (&name), g_memdup2 (&count, sizeof count));
    }
  return counts;
}
