#include <glib/gi18n.h>

#include "ember-event-cursor.h"
#include "ember-fields-json.h"
#include "ember-payload.h"
#include "sql/views-context.h"

/* Payloads can be larger than memory, so they are read again from the index, this many at a time. */
#define PAGE_LENGTH 16384
#define IDS_SIZE ((gsize) 2 * EMBER_ACTIVITY_ID_SIZE)

typedef struct
{
  gint64 time;
  guint32 type;
  guint32 thread;
  guint32 stack;
} Head;

typedef struct
{
  GPtrArray *payloads;
  gint64 n_to_skip;
} Page;

static gboolean
keep_head (const EmberEvent *event, gpointer heads)
{
  g_array_append_vals (heads, &(Head){ event->time, event->type, event->thread, event->stack }, 1);
  return TRUE;
}

/* It goes after the two activity ids, which are zeros where there are none. */
static gboolean
keep_payload (const EmberEvent *event, gpointer user_data)
{
  static const guint8 no_id[EMBER_ACTIVITY_ID_SIZE] = { 0 };
  Page *page = user_data;
  GByteArray *bytes;

  if (page->n_to_skip-- > 0)
    return TRUE;
  bytes = g_byte_array_sized_new (IDS_SIZE + event->payload_size);
  g_byte_array_append (bytes, event->activity != NULL ? event->activity : no_id, sizeof no_id);
  g_byte_array_append (bytes, event->related_activity != NULL ? event->related_activity : no_id,
                       sizeof no_id);
  g_ptr_array_add (page->payloads, g_byte_array_free_to_bytes (
                                       g_byte_array_append (bytes, event->payload, event->payload_size)));
  return page->payloads->len < PAGE_LENGTH;
}

/* Returns: FALSE if it was cancelled; damage would have been met when the view was opened. */
static gboolean
turn_to (ViewsContext *self, gint64 row)
{
  gint64 first = row - row % PAGE_LENGTH;
  gint64 time = g_array_index (self->events, Head, first).time;

  if (self->payloads->len == 0 || self->first_payload != first)
    {
      Page page = { self->payloads, first - (gint64) ember_find_time (self->events->data, self->events->len,
                                                                      sizeof (Head), time) };

      g_ptr_array_set_size (self->payloads, 0);
      self->first_payload = first;
      ember_index_each_event (self->index, time, G_MAXINT64, keep_payload, &page, self->cancellable, NULL);
    }
  return row - first < self->payloads->len;
}

static void
add_activity (GString *fields, const char *layout, const guint8 *id)
{
  if (memcmp (id, (const guint8[EMBER_ACTIVITY_ID_SIZE]){ 0 }, EMBER_ACTIVITY_ID_SIZE) != 0)
    ember_payload_decode (layout, ember_reader (id, EMBER_ACTIVITY_ID_SIZE), fields);
}

static EmberSqlValue
get_payload (ViewsContext *self, gint64 row, const EmberEventType *type)
{
  g_autoptr (GString) fields = g_string_new (NULL);
  const guint8 *data;
  gsize size;

  if (!turn_to (self, row))
    return EMBER_SQL_NO_VALUE;
  data = g_bytes_get_data (g_ptr_array_index (self->payloads, row - self->first_payload), &size);
  ember_payload_decode (type->layout, ember_reader (data + IDS_SIZE, size - IDS_SIZE), fields);
  add_activity (fields, "guid:ActivityID", data);
  add_activity (fields, "guid:RelatedActivityID", data + EMBER_ACTIVITY_ID_SIZE);
  return views_keep_text (self, ember_fields_to_json (fields->str));
}

enum
{
  EVENT_TIME_MS,
  EVENT_PROVIDER,
  EVENT_NAME,
  EVENT_THREAD_ID,
  EVENT_STACK_ID,
  EVENT_PAYLOAD,
};

static const EmberSqlColumn event_columns[] = {
  { "time_ms", "REAL", TRUE }, { "provider", "TEXT" }, { "name", "TEXT" }, { "thread_id", "INTEGER" },
  { "stack_id", "INTEGER" },   { "payload", "TEXT" },  { NULL },
};

static gint64
open_events (gpointer context, GError **error)
{
  ViewsContext *self = context;

  self->events = g_array_new (FALSE, FALSE, sizeof (Head));
  self->payloads = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  if (!ember_index_each_event (self->index, G_MININT64, G_MAXINT64, keep_head, self->events,
                               self->cancellable, error))
    return -1;
  return self->events->len;
}

static EmberSqlValue
get_event (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  const Head *head = &g_array_index (self->events, Head, row);
  const EmberEventType *type = ember_index_event_type (self->index, head->type);

  switch (column)
    {
    case EVENT_TIME_MS:
      return views_milliseconds (head->time);
    case EVENT_PROVIDER:
      return ember_sql_text (type->provider);
    case EVENT_NAME:
      return ember_sql_text (type->name);
    case EVENT_THREAD_ID:
      return ember_sql_id (head->thread);
    case EVENT_STACK_ID:
      return views_stack_id (self, head->stack);
    case EVENT_PAYLOAD:
    default:
      return get_payload (self, row, type);
    }
}

const EmberSqlView views_events = { "events", N_ ("The raw events, with their payloads as JSON"),
                                    event_columns, open_events, get_event };
