#include "ember-event-cursor.h"

#include <glib/gi18n.h>

#include "ember-chunk.h"
#include "ember-error.h"

typedef enum
{
  CARRY_ON,
  STOP,
  DAMAGED
} Outcome;

static GBytes *
fetch (const EmberIndex *self, const char *sql, gsize position)
{
  g_autoptr (GBytes) packed = ember_database_get_blob (self->database, sql, (gint64) position + 1);

  return packed != NULL ? ember_chunk_unpack (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed))
                        : NULL;
}

static Outcome
visit_chunk (const EmberIndex *self,
             gsize position,
             gint64 from,
             gint64 to,
             EmberEventFunc func,
             gpointer user_data)
{
  g_autoptr (GBytes) data = fetch (self, "SELECT data FROM event_chunk WHERE id = ?", position);
  g_autoptr (GBytes) payload_data = fetch (self, "SELECT payloads FROM event_chunk WHERE id = ?", position);
  EmberEvent event = { 0 };
  EmberReader payloads;

  if (data == NULL || payload_data == NULL)
    return DAMAGED;

  payloads = ember_reader_of_bytes (payload_data);
  for (EmberReader chunk = ember_reader_of_bytes (data); chunk.remaining > 0;)
    {
      if (!ember_chunk_read_event (&chunk, &payloads, &event) || event.type >= self->event_types->len ||
          event.thread >= self->threads->len || event.stack >= self->stacks->len)
        return DAMAGED;
      if (event.time >= to || (event.time >= from && !func (&event, user_data)))
        return STOP;
    }
  return CARRY_ON;
}

gboolean
ember_index_each_event (const EmberIndex *self,
                        gint64 from,
                        gint64 to,
                        EmberEventFunc func,
                        gpointer user_data,
                        GCancellable *cancellable,
                        GError **error)
{
  const GArray *ends = self->event_chunk_ends;
  Outcome outcome = CARRY_ON;

  for (gsize i = ember_find_time (ends->data, ends->len, sizeof (gint64), from);
       i < ends->len && outcome == CARRY_ON; i++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      outcome = visit_chunk (self, i, from, to, func, user_data);
    }
  if (outcome == DAMAGED)
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_INDEX,
                         _ ("The cached index is damaged. Delete the “emberline” folder in your cache and "
                            "open the trace again."));
  return outcome != DAMAGED;
}
