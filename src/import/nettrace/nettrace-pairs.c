#include "nettrace-pairs.h"

typedef struct
{
  guint8 id[EMBER_ACTIVITY_ID_SIZE];
  guint32 request;
  guint n_open;
} Activity;

typedef struct
{
  NettraceOperation operation;
  Activity *activity; /* nullable */
} Open;

struct _NettracePairs
{
  NettraceContext *context;
  /* A queue of Open for each key. Keys can repeat: without the task provider all activity ids
   * are zero, and .NET 10 gives one id to all children of an activity after the tenth. */
  GHashTable *queues;
  GHashTable *activities; /* those that are open within a request */
  GArray *request_ends;   /* by serial number, less 1; 0 while it is open */
};

static guint
activity_hash (gconstpointer id)
{
  EmberReader reader = ember_reader (id, EMBER_ACTIVITY_ID_SIZE);
  guint64 hash = ember_reader_u64 (&reader);

  hash = hash * 31 + ember_reader_u64 (&reader);
  return (guint) (hash ^ hash >> 29);
}

static gboolean
activity_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, EMBER_ACTIVITY_ID_SIZE) == 0;
}

static void
open_free (gpointer data)
{
  NettraceOperation *operation = data;

  g_free (operation->name);
  g_free (operation->group);
  g_string_free (operation->fields, TRUE);
  g_free (data);
}

static void
queue_free (gpointer queue)
{
  g_queue_free_full (queue, open_free);
}

NettracePairs *
nettrace_pairs_new (NettraceContext *context)
{
  NettracePairs *self = g_new0 (NettracePairs, 1);

  self->context = context;
  self->request_ends = g_array_new (FALSE, TRUE, sizeof (gint64));
  self->queues = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, queue_free);
  self->activities = g_hash_table_new_full (activity_hash, activity_equal, g_free, NULL);
  return self;
}

static char *
make_key (const NettraceEvent *event, const char *topic, const char *id)
{
  g_autofree char *activity =
      event->activity != NULL ? g_base64_encode (event->activity, EMBER_ACTIVITY_ID_SIZE) : NULL;

  return g_strconcat (topic, " ", id != NULL ? id : activity, NULL);
}

static Activity *
enter_activity (NettracePairs *self, const guint8 *id, guint32 request)
{
  Activity *activity = g_hash_table_lookup (self->activities, id);

  if (activity == NULL)
    {
      activity = g_new0 (Activity, 1);
      memcpy (activity->id, id, sizeof activity->id);
      g_hash_table_add (self->activities, activity);
    }
  activity->request = request;
  activity->n_open++;
  return activity;
}

NettraceOperation *
nettrace_pairs_begin (NettracePairs *self,
                      const NettraceEvent *event,
                      EmberSpanKind kind,
                      const char *topic,
                      const char *id,
                      const char *name,
                      const char *group)
{
  g_autofree char *key = make_key (event, topic, id);
  GQueue *queue = g_hash_table_lookup (self->queues, key);
  Open *open = g_new0 (Open, 1);
  NettraceOperation *operation = &open->operation;

  *operation = (NettraceOperation){ nettrace_span_at (self->context, event, kind), g_strdup (name),
                                    g_strdup (group), g_string_new (self->context->fields->str) };
  g_string_truncate (self->context->fields, 0);
  if (kind == EMBER_SPAN_REQUEST)
    operation->span.request = g_array_set_size (self->request_ends, self->request_ends->len + 1)->len;
  if (operation->span.request != 0 && event->activity != NULL)
    open->activity = enter_activity (self, event->activity, operation->span.request);

  if (queue == NULL)
    {
      queue = g_queue_new ();
      g_hash_table_insert (self->queues, g_steal_pointer (&key), queue);
    }
  else
    {
      ((NettraceOperation *) g_queue_peek_tail (queue))->span.flags |= EMBER_SPAN_GUESSED;
      operation->span.flags |= EMBER_SPAN_GUESSED;
    }
  g_queue_push_tail (queue, open);
  return operation;
}

NettraceOperation *
nettrace_pairs_find (NettracePairs *self, const NettraceEvent *event, const char *topic, const char *id)
{
  g_autofree char *key = make_key (event, topic, id);
  GQueue *queue = g_hash_table_lookup (self->queues, key);

  return queue != NULL ? g_queue_peek_head (queue) : NULL;
}

static void
describe (NettracePairs *self, NettraceOperation *operation)
{
  g_string_assign (self->context->fields, operation->fields->str);
  nettrace_span_describe (self->context, &operation->span, operation->name, operation->group);
}

gboolean
nettrace_pairs_end (NettracePairs *self, const NettraceEvent *event, const char *topic, const char *id)
{
  g_autofree char *key = make_key (event, topic, id);
  GQueue *queue = g_hash_table_lookup (self->queues, key);
  Open *open;

  if (queue == NULL)
    return FALSE;
  open = g_queue_pop_head (queue);
  if (g_queue_is_empty (queue))
    g_hash_table_remove (self->queues, key);
  if (open->activity != NULL && --open->activity->n_open == 0)
    g_hash_table_remove (self->activities, open->activity);

  open->operation.span.duration = event->time - open->operation.span.start;
  if (open->operation.span.kind == EMBER_SPAN_REQUEST)
    g_array_index (self->request_ends, gint64, open->operation.span.request - 1) = event->time;
  if (!open->operation.is_link)
    {
      describe (self, &open->operation);
      ember_index_writer_add_span (self->context->writer, &open->operation.span);
    }
  open_free (open);
  return TRUE;
}

guint32
nettrace_pairs_find_request (const NettracePairs *self, const NettraceEvent *event)
{
  const Activity *activity = NULL;

  /* A start has a new id of its own, and its parent's as the related one. */
  if (event->related_activity != NULL)
    activity = g_hash_table_lookup (self->activities, event->related_activity);
  if (activity == NULL && event->activity != NULL)
    activity = g_hash_table_lookup (self->activities, event->activity);
  return activity != NULL ? activity->request : 0;
}

/* A command that fails ends with an event that is seldom recorded. It cannot have outlasted its
 * request, so claiming that it ran until the end of the trace would mislead. */
static void
write_without_end (NettracePairs *self, EmberSpan span)
{
  if (span.kind == EMBER_SPAN_QUERY && span.request != 0 &&
      g_array_index (self->request_ends, gint64, span.request - 1) != 0)
    {
      span.flags |= EMBER_SPAN_UNTIMED;
      ember_index_writer_add_span (self->context->writer, &span);
    }
  else
    nettrace_span_write_unfinished (self->context, span);
}

void
nettrace_pairs_finish (NettracePairs *self)
{
  GHashTableIter iter;
  gpointer queue;

  g_hash_table_iter_init (&iter, self->queues);
  while (g_hash_table_iter_next (&iter, NULL, &queue))
    for (const GList *link = ((GQueue *) queue)->head; link != NULL; link = link->next)
      {
        NettraceOperation *operation = link->data;

        if (operation->is_link)
          continue;
        describe (self, operation);
        write_without_end (self, operation->span);
      }
}

void
nettrace_pairs_free (NettracePairs *self)
{
  g_hash_table_unref (self->queues);
  g_hash_table_unref (self->activities);
  g_array_unref (self->request_ends);
  g_free (self);
}
