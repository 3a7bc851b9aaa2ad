#include "ember-event-writer.h"

#include <string.h>

#include "ember-event-format.h"
#include "ember-packing.h"

#define BLOCK_HEADER_SIZE 20
#define LEVEL_INFORMATIONAL 4
/* No thread has this id, so our sequence numbers are apart from the runtime's. */
#define OWN_THREAD G_MAXINT32
/* Readers keep the size of a payload in 16 bits. */
#define VALUE_LIMIT 4000

enum
{
  TYPE_DOUBLE = 14,
  TYPE_STRING = 18
};

static void
begin_object (EmberEventWriter *self, const char *type, guint version)
{
  g_byte_array_append (self->bytes, (const guint8[]){ TAG_BEGIN_OBJECT, TAG_BEGIN_OBJECT, TAG_NULL }, 3);
  ember_pack_number (self->bytes, version, 4);
  ember_pack_number (self->bytes, version, 4); /* of the oldest reader */
  ember_pack_number (self->bytes, strlen (type), 4);
  g_byte_array_append (self->bytes, (const guint8 *) type, strlen (type));
  ember_pack_number (self->bytes, TAG_END_OBJECT, 1);
}

void
ember_event_writer_begin (EmberEventWriter *self, GDateTime *start, int pid, guint n_processors)
{
  g_autoptr (GDateTime) utc = g_date_time_to_utc (start);
  const int date[] = { g_date_time_get_year (utc),
                       g_date_time_get_month (utc),
                       g_date_time_get_day_of_week (utc) % 7,
                       g_date_time_get_day_of_month (utc),
                       g_date_time_get_hour (utc),
                       g_date_time_get_minute (utc),
                       g_date_time_get_second (utc),
                       g_date_time_get_microsecond (utc) / 1000 };

  g_byte_array_append (self->bytes, (const guint8 *) SIGNATURE, sizeof SIGNATURE - 1);
  begin_object (self, "Trace", 4);
  for (gsize i = 0; i < G_N_ELEMENTS (date); i++)
    ember_pack_number (self->bytes, date[i], 2);
  ember_pack_number (self->bytes, 1, 8); /* the ticks at the start, which TraceEvent takes for unset if 0 */
  ember_pack_number (self->bytes, G_USEC_PER_SEC, 8);
  ember_pack_number (self->bytes, sizeof (gpointer), 4);
  ember_pack_number (self->bytes, pid, 4);
  ember_pack_number (self->bytes, n_processors, 4);
  ember_pack_number (self->bytes, 0, 4); /* the period of samples */
  ember_pack_number (self->bytes, TAG_END_OBJECT, 1);
}

static void
add_block (EmberEventWriter *self, const char *type, guint64 ticks, const GByteArray *rows)
{
  begin_object (self, type, 2);
  ember_pack_number (self->bytes, BLOCK_HEADER_SIZE + rows->len, 4);
  ember_pack_number (self->bytes, 0, -(self->offset + self->bytes->len) % 4);
  ember_pack_number (self->bytes, BLOCK_HEADER_SIZE, 2);
  ember_pack_number (self->bytes, 1, 2); /* its rows are compressed */
  ember_pack_number (self->bytes, ticks, 8);
  ember_pack_number (self->bytes, ticks, 8);
  g_byte_array_append (self->bytes, rows->data, rows->len);
  ember_pack_number (self->bytes, TAG_END_OBJECT, 1);
}

static void
end_row (GByteArray *rows, guint64 ticks, const GByteArray *payload)
{
  ember_pack_varint (rows, ticks);
  ember_pack_varint (rows, payload->len);
  g_byte_array_append (rows, payload->data, payload->len);
}

guint32
ember_event_writer_declare (EmberEventWriter *self,
                            const char *provider,
                            const char *name,
                            const char *const *fields)
{
  g_autoptr (GByteArray) payload = g_byte_array_new ();
  g_autoptr (GByteArray) rows = g_byte_array_new ();

  ember_pack_number (payload, ++self->last_kind, 4);
  ember_pack_utf16 (payload, provider);
  ember_pack_number (payload, self->last_kind, 4); /* the event's id */
  ember_pack_utf16 (payload, name);
  ember_pack_number (payload, 0, 8); /* keywords */
  ember_pack_number (payload, 0, 4); /* version */
  ember_pack_number (payload, LEVEL_INFORMATIONAL, 4);
  ember_pack_number (payload, g_strv_length ((char **) fields), 4);
  for (; *fields != NULL; fields++)
    {
      ember_pack_number (payload, **fields == 'd' ? TYPE_DOUBLE : TYPE_STRING, 4);
      ember_pack_utf16 (payload, *fields + 1);
    }
  ember_pack_number (rows, HAS_PAYLOAD_SIZE, 1);
  end_row (rows, 0, payload);
  add_block (self, "MetadataBlock", 0, rows);
  return self->last_kind;
}

void
ember_event_writer_add (EmberEventWriter *self, guint32 kind, guint64 ticks, const GPtrArray *payloads)
{
  g_autoptr (GByteArray) rows = g_byte_array_new ();

  /* A row holds only what differs from the one before. */
  for (guint i = 0; i < payloads->len; i++)
    {
      ember_pack_number (rows, IS_SORTED | HAS_PAYLOAD_SIZE | (i == 0 ? HAS_METADATA_ID | HAS_SEQUENCE : 0),
                         1);
      if (i == 0)
        {
          ember_pack_varint (rows, kind);
          ember_pack_varint (rows, self->last_sequence);
          ember_pack_varint (rows, OWN_THREAD);
          ember_pack_varint (rows, 0); /* the processor */
        }
      end_row (rows, i == 0 ? ticks : 0, payloads->pdata[i]);
    }
  self->last_sequence += payloads->len;
  if (payloads->len > 0)
    add_block (self, "EventBlock", ticks, rows);
}

void
ember_event_writer_add_context (EmberEventWriter *self, guint64 ticks, const char *const *context)
{
  g_autoptr (GPtrArray) fields = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GPtrArray) payloads = g_ptr_array_new_with_free_func ((GDestroyNotify) g_byte_array_unref);

  if (context[0] == NULL)
    return;

  g_ptr_array_add (payloads, g_byte_array_new ());
  for (; context[0] != NULL; context += 2)
    {
      g_autofree char *value = g_strndup (context[1], VALUE_LIMIT);

      g_ptr_array_add (fields, g_strconcat ("s", context[0], NULL));
      ember_pack_utf16 (payloads->pdata[0], value);
    }
  ember_event_writer_add (self,
                          ember_event_writer_declare (self, EMBER_OWN_PROVIDER, EMBER_CONTEXT_EVENT,
                                                      (const char *const *) fields->pdata),
                          ticks, payloads);
}

void
ember_event_writer_end (EmberEventWriter *self)
{
  ember_pack_number (self->bytes, TAG_NULL, 1);
}
