/* protobuf-c can only unpack a message whole, so the outermost one is taken apart here. */

#include "pprof/pprof-file.h"

#include <glib/gi18n.h>

#include "ember-error.h"

#define FIELD_SIZE_LIMIT (1 << 24)
#define VARINT_SIZE_LIMIT 10
/* Two tags and two varints. A Perfetto trace has much longer messages in the same field. */
#define SAMPLE_TYPE_SIZE_LIMIT 22

enum
{
  SAMPLE_TYPE = 1,
  SAMPLE,
  MAPPING,
  LOCATION,
  FUNCTION,
  STRING,
  TIME = 9,
  DURATION,
  PERIOD_TYPE,
  COMMENT = 13,
  DEFAULT_SAMPLE_TYPE,
  LAST_KNOWN_FIELD
};

static gboolean
is_sound_tag (guint64 tag)
{
  guint64 field = tag >> 3;
  gboolean is_message = field <= STRING || field == PERIOD_TYPE;

  if ((tag & 7) == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
    return field > 0 && (is_message || field == COMMENT || field > LAST_KNOWN_FIELD);
  return (tag & 7) == PROTOBUF_C_WIRE_TYPE_VARINT && !is_message;
}

gboolean
pprof_recognise (EmberReader head)
{
  gboolean has_zero = head.remaining > 0 && memchr (head.position, 0, head.remaining) != NULL;
  guint n_fields = 0;

  /* With no magic number, only a run of fields that make sense can tell. */
  for (; head.remaining > 0; n_fields++)
    {
      guint64 tag = ember_reader_varint (&head);
      guint64 number = ember_reader_varint (&head);

      if (head.failed)
        break;
      if (!is_sound_tag (tag) || (tag >> 3 == SAMPLE_TYPE && number > SAMPLE_TYPE_SIZE_LIMIT))
        return FALSE;
      if ((tag & 7) == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        ember_reader_take (&head, number);
    }
  return n_fields >= (has_zero ? 3 : 64);
}

static void
message_free (gpointer message)
{
  protobuf_c_message_free_unpacked (message, NULL);
}

static PprofFile *
file_new (void)
{
  PprofFile *self = g_new0 (PprofFile, 1);

  self->strings = g_ptr_array_new_with_free_func (g_free);
  self->sample_types = g_ptr_array_new_with_free_func (message_free);
  self->mappings = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, message_free);
  self->locations = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, message_free);
  self->functions = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, message_free);
  self->nodes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (PprofNode)), 1);
  self->samples = g_array_new (FALSE, FALSE, sizeof (PprofSample));
  self->values = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->labels = g_array_new (FALSE, FALSE, sizeof (PprofLabel));
  self->comments = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

void
pprof_file_free (PprofFile *self)
{
  g_ptr_array_unref (self->strings);
  g_ptr_array_unref (self->sample_types);
  g_hash_table_unref (self->mappings);
  g_hash_table_unref (self->locations);
  g_hash_table_unref (self->functions);
  g_array_unref (self->nodes);
  g_array_unref (self->samples);
  g_array_unref (self->values);
  g_array_unref (self->labels);
  g_array_unref (self->comments);
  ember_id_map_clear (&self->node_ids);
  ember_id_map_clear (&self->location_numbers);
  g_free (self);
}

static guint32
intern_node (PprofFile *self, guint32 parent, guint64 location)
{
  guint32 *number = ember_id_map_slot (&self->location_numbers, location);
  guint32 *node;

  if (*number == 0)
    *number = self->nodes->len;
  node = ember_id_map_slot (&self->node_ids, ember_id_pair (parent, *number));
  if (*node == 0)
    *node = g_array_append_vals (self->nodes, &(PprofNode){ parent, location }, 1)->len - 1;
  return *node;
}

/* Takes over @message. */
static void
add_sample (PprofFile *self, Pprof__Sample *message)
{
  PprofSample sample = { 0, self->values->len, message->n_value, self->labels->len, message->n_label };

  for (gsize i = message->n_location_id; i-- > 0;)
    sample.node = intern_node (self, sample.node, message->location_id[i]);
  g_array_append_vals (self->values, message->value, message->n_value);
  for (gsize i = 0; i < message->n_label; i++)
    g_array_append_vals (
        self->labels, &(PprofLabel){ message->label[i]->key, message->label[i]->str, message->label[i]->num },
        1);
  g_array_append_val (self->samples, sample);
  message_free (message);
}

static gboolean
add_message (PprofFile *self, guint64 field, EmberReader data)
{
  static const ProtobufCMessageDescriptor *const descriptors[] = {
    [SAMPLE_TYPE] = &pprof__value_type__descriptor, [SAMPLE] = &pprof__sample__descriptor,
    [MAPPING] = &pprof__mapping__descriptor,        [LOCATION] = &pprof__location__descriptor,
    [FUNCTION] = &pprof__function__descriptor,
  };
  gpointer message = protobuf_c_message_unpack (descriptors[field], NULL, data.remaining, data.position);

  if (message == NULL)
    return FALSE;
  if (field == SAMPLE_TYPE)
    g_ptr_array_add (self->sample_types, message);
  else if (field == SAMPLE)
    add_sample (self, message);
  else if (field == MAPPING)
    g_hash_table_replace (self->mappings, &((Pprof__Mapping *) message)->id, message);
  else if (field == LOCATION)
    g_hash_table_replace (self->locations, &((Pprof__Location *) message)->id, message);
  else
    g_hash_table_replace (self->functions, &((Pprof__Function *) message)->id, message);
  return TRUE;
}

static void
add_number (PprofFile *self, guint64 field, gint64 number)
{
  if (field == TIME)
    self->time = number;
  else if (field == DURATION)
    self->duration = number;
  else if (field == DEFAULT_SAMPLE_TYPE)
    self->default_sample_type = number;
  else if (field == COMMENT)
    g_array_append_val (self->comments, number);
}

static gboolean
add_bytes (PprofFile *self, guint64 field, EmberReader data)
{
  if (field < STRING)
    return add_message (self, field, data);
  if (field == STRING)
    g_ptr_array_add (self->strings,
                     g_utf8_make_valid ((const char *) data.position, (gssize) data.remaining));
  while (field == COMMENT && data.remaining > 0)
    add_number (self, field, (gint64) ember_reader_varint (&data));
  return !data.failed;
}

/* @first has been read already. One that is too long reads as the largest number. */
static gboolean
read_varint (EmberSource *source, guint8 first, guint64 *number, GError **error)
{
  guint8 bytes[VARINT_SIZE_LIMIT] = { first };
  EmberReader reader = ember_reader (bytes, sizeof bytes);

  for (gsize i = 1; i < sizeof bytes && bytes[i - 1] >= 0x80; i++)
    if (!ember_source_read (source, &bytes[i], 1, error))
      return FALSE;
  *number = ember_reader_varint (&reader);
  *number = reader.failed ? G_MAXUINT64 : *number;
  return TRUE;
}

static gboolean
read_field (PprofFile *self, EmberSource *source, guint8 first, GError **error)
{
  guint64 offset = ember_source_get_offset (source) - 1;
  g_autofree guint8 *data = NULL;
  guint64 tag;
  guint64 number;

  if (!read_varint (source, first, &tag, error) || !ember_source_read (source, &first, 1, error) ||
      !read_varint (source, first, &number, error))
    return FALSE;
  if (is_sound_tag (tag) && (tag & 7) == PROTOBUF_C_WIRE_TYPE_VARINT)
    {
      add_number (self, tag >> 3, (gint64) number);
      return TRUE;
    }
  if (is_sound_tag (tag) && number <= FIELD_SIZE_LIMIT)
    {
      data = g_malloc (number + 1);
      if (!ember_source_read (source, data, number, error))
        return FALSE;
      if (add_bytes (self, tag >> 3, ember_reader (data, number)))
        return TRUE;
    }
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_DAMAGED, _ ("The pprof profile is damaged at byte %llu"),
               (unsigned long long) offset);
  return FALSE;
}

PprofFile *
pprof_file_read (EmberSource *source, GError **error)
{
  g_autoptr (PprofFile) self = file_new ();
  guint8 first;
  gsize n_read;

  while (ember_source_read_up_to (source, &first, 1, &n_read, error))
    {
      if (n_read == 0)
        return g_steal_pointer (&self);
      if (!read_field (self, source, first, error))
        break;
    }
  return NULL;
}
