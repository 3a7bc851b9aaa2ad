#include "perf-seal.h"

#define ROUND_SIZE (1 << 20)
#define WORD_SIZE sizeof (guint64)
#define RECORD_LIMIT (G_MAXUINT16 + 1 - WORD_SIZE)
#define TEXT_LIMIT 8192
#define SAMPLE_FIELDS \
  (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)

struct _PerfSeal
{
  GOutputStream *output;
  const PerfHeader *header;
  GCancellable *cancellable;
  GByteArray *bytes;
  guint record_start;
  guint n_events_written;
  GError *error; /* the first */
};

static void
put (PerfSeal *self, gconstpointer data, gsize size)
{
  g_byte_array_append (self->bytes, data, size);
}

static void
put_u32 (PerfSeal *self, guint32 value)
{
  put (self, &value, sizeof value);
}

static void
put_u64 (PerfSeal *self, guint64 value)
{
  put (self, &value, sizeof value);
}

static void
put_text (PerfSeal *self, const char *text)
{
  if (text != NULL)
    put (self, text, strnlen (text, TEXT_LIMIT));
  put (self, "", 1);
}

static void
begin (PerfSeal *self, guint32 type, guint16 misc)
{
  self->record_start = self->bytes->len;
  put (self, &(struct perf_event_header){ type, misc }, sizeof (struct perf_event_header));
}

static void
pad (PerfSeal *self)
{
  put (self, &(guint64){ 0 }, -self->bytes->len % WORD_SIZE);
}

/* A record that has grown too large for its size field is left out. */
static void
end (PerfSeal *self)
{
  gsize size;

  pad (self);
  size = self->bytes->len - self->record_start;
  if (size > RECORD_LIMIT)
    g_byte_array_set_size (self->bytes, self->record_start);
  else
    memcpy (self->bytes->data + self->record_start + offsetof (struct perf_event_header, size),
            &(guint16){ size }, sizeof (guint16));
}

static void
end_round (PerfSeal *self)
{
  begin (self, PERF_RECORD_FINISHED_ROUND, 0);
  end (self);
  if (self->error == NULL)
    g_output_stream_write_all (self->output, self->bytes->data, self->bytes->len, NULL, self->cancellable,
                               &self->error);
  g_byte_array_set_size (self->bytes, 0);
}

PerfSeal *
perf_seal_new (GOutputStream *output, const PerfHeader *header, GCancellable *cancellable)
{
  PerfSeal *self = g_new (PerfSeal, 1);

  *self = (PerfSeal){ output, header, cancellable, g_byte_array_new () };
  put (self, PERF_MAGIC, strlen (PERF_MAGIC));
  put_u64 (self, PERF_PIPED_HEADER_SIZE);
  begin (self, PERF_RECORD_SEALED, 0);
  end (self);
  return self;
}

void
perf_seal_free (PerfSeal *self)
{
  g_byte_array_unref (self->bytes);
  g_clear_error (&self->error);
  g_free (self);
}

static void
put_event (PerfSeal *self, const PerfEvent *event)
{
  struct perf_event_attr attributes = event->attributes;

  attributes.size = sizeof attributes;
  attributes.sample_type = SAMPLE_FIELDS;
  attributes.sample_id_all = TRUE;
  attributes.read_format = attributes.sample_regs_user = attributes.sample_stack_user = 0;
  attributes.sample_max_stack = G_MAXUINT16;
  begin (self, PERF_RECORD_HEADER_ATTR, 0);
  put (self, &attributes, sizeof attributes);
  put_u64 (self, event->position + 1);
  end (self);

  begin (self, PERF_RECORD_EVENT_UPDATE, 0);
  put_u64 (self, PERF_EVENT_UPDATE_NAME);
  put_u64 (self, event->position + 1);
  put_text (self, event->name);
  end (self);
}

static void
begin_entry (PerfSeal *self, const PerfEntry *entry)
{
  if (self->bytes->len >= ROUND_SIZE)
    end_round (self);
  while (self->n_events_written < self->header->events->len)
    put_event (self, g_ptr_array_index (self->header->events, self->n_events_written++));
  begin (self, entry->record.type, entry->record.misc);
}

static void
put_moment (PerfSeal *self, const PerfEntry *entry)
{
  put_u32 (self, entry->pid);
  put_u32 (self, entry->tid);
  put_u64 (self, entry->clock);
}

void
perf_seal_add_entry (PerfSeal *self, const PerfEntry *entry)
{
  begin_entry (self, entry);
  put (self, entry->record.body.position, entry->record.body.remaining);
  pad (self);
  put_moment (self, entry);
  put_u64 (self, entry->event->position + 1);
  end (self);
}

void
perf_seal_add_sample (PerfSeal *self,
                      const PerfEntry *entry,
                      const PerfEvent *event,
                      guint64 period,
                      const GArray *chain)
{
  begin_entry (self, entry);
  put_u64 (self, event->position + 1);
  put_moment (self, entry);
  put_u64 (self, period);
  put_u64 (self, chain->len);
  put (self, chain->data, chain->len * WORD_SIZE);
  end (self);
}

void
perf_seal_add_place (PerfSeal *self, const PerfModule *module, guint64 offset, const GArray *frames)
{
  begin (self, PERF_RECORD_SEALED_PLACE, 0);
  put_u64 (self, offset);
  put_text (self, module->key);
  for (guint i = 0;
       i < frames->len && self->bytes->len - self->record_start < RECORD_LIMIT - (gsize) 3 * TEXT_LIMIT; i++)
    {
      const EmberSourceFrame *frame = &g_array_index (frames, EmberSourceFrame, i);

      put_u32 (self, frame->line);
      put_text (self, frame->name);
      put_text (self, frame->file);
    }
  end (self);
}

gboolean
perf_seal_finish (PerfSeal *self, const PerfModules *modules, const EmberFacts *facts, GError **error)
{
  const GPtrArray *used = perf_modules_list_used (modules);

  for (guint i = 0; i < self->header->features->len; i++)
    {
      EmberReader feature = ember_reader_of_bytes (g_ptr_array_index (self->header->features, i));

      begin (self, PERF_RECORD_HEADER_FEATURE, 0);
      put (self, feature.position, feature.remaining);
      end (self);
    }
  for (guint i = 0; i < used->len; i++)
    {
      const PerfModule *module = g_ptr_array_index (used, i);

      begin (self, PERF_RECORD_SEALED_MODULE, 0);
      put_u32 (self, module->summary.state);
      put_text (self, module->key);
      put_text (self, module->summary.build_id);
      put_text (self, module->summary.file);
      end (self);
    }
  begin (self, PERF_RECORD_SEALED_FLAWS, 0);
  put_u64 (self, facts->flaws[EMBER_FLAW_TRUNCATED]);
  put_u64 (self, facts->flaws[EMBER_FLAW_DAMAGED]);
  end (self);
  end_round (self);

  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}
