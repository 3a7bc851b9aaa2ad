/* The layout is that of tools/perf/Documentation/perf.data-file-format.txt in Linux. */

#include "sampler-file.h"

#include <gio/gio.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <zstd.h>

#define COMPRESSION_LEVEL 1
#define PIECE_SIZE 60000
/* perf unpacks one piece into a buffer of this size, so no piece may stand for more. */
#define UNPACKED_LIMIT (1 << 20)
#define BATCH_SIZE (UNPACKED_LIMIT / 2)
#define NAME_ALIGNMENT 64

enum
{
  EVENT_CPU = 1,
  EVENT_WAIT_STACKS,
  N_EVENTS = EVENT_WAIT_STACKS
};

enum
{
  RECORD_FINISHED_ROUND = 68,
  RECORD_COMPRESSED = 81
};

enum
{
  FEATURE_RELEASE = 4,
  FEATURE_ARCHITECTURE = 6,
  FEATURE_PROCESSORS = 7,
  FEATURE_EVENTS = 12,
  FEATURE_COMPRESSION = 27
};

static const guint features[] = { FEATURE_RELEASE, FEATURE_ARCHITECTURE, FEATURE_PROCESSORS, FEATURE_EVENTS,
                                  FEATURE_COMPRESSION };

typedef struct
{
  guint64 offset;
  guint64 size;
} Section;

typedef struct
{
  struct perf_event_attr attributes;
  Section ids;
} Event;

typedef struct
{
  char magic[8];
  guint64 size;
  guint64 event_size;
  Section events_section;
  Section data;
  Section unused;
  guint64 features[4];

  guint64 ids[N_EVENTS];
  Event events[N_EVENTS];
} Head;

struct _SamplerFile
{
  GOutputStream *stream;
  GError *error;
  Head head;
  ZSTD_CCtx *compressor;
  GByteArray *batch;
  gboolean round_has_records;
};

static void
write_bytes (SamplerFile *self, gconstpointer bytes, gsize size)
{
  if (self->error == NULL)
    g_output_stream_write_all (self->stream, bytes, size, NULL, NULL, &self->error);
}

static void
describe_events (Head *head, const struct perf_event_attr *attributes)
{
  head->events[EVENT_CPU - 1].attributes = *attributes;
  head->events[EVENT_WAIT_STACKS - 1].attributes = (struct perf_event_attr){
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof *attributes,
    .config = PERF_COUNT_SW_CONTEXT_SWITCHES,
    .sample_period = 1,
    .sample_type = SAMPLER_SAMPLE_TYPE,
    .sample_regs_user = SAMPLER_SP_AND_PC,
    .sample_stack_user = SAMPLER_WAIT_STACK_SIZE,
    .exclude_kernel = TRUE,
    .sample_id_all = TRUE,
    .use_clockid = TRUE,
    .clockid = attributes->clockid,
  };
  for (guint i = 0; i < N_EVENTS; i++)
    {
      head->ids[i] = i + 1;
      head->events[i].ids = (Section){ offsetof (Head, ids) + i * sizeof (guint64), sizeof (guint64) };
    }
}

SamplerFile *
sampler_file_create (const char *path, const struct perf_event_attr *attributes, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GFileOutputStream *stream = g_file_create (file, G_FILE_CREATE_PRIVATE, NULL, error);
  SamplerFile *self;

  if (stream == NULL)
    return NULL;
  self = g_new0 (SamplerFile, 1);
  self->stream = G_OUTPUT_STREAM (stream);
  self->batch = g_byte_array_new ();
  self->compressor = ZSTD_createCCtx ();
  ZSTD_CCtx_setParameter (self->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
  self->head = (Head){ { 'P', 'E', 'R', 'F', 'I', 'L', 'E', '2' },
                       offsetof (Head, ids),
                       sizeof (Event),
                       { offsetof (Head, events), sizeof self->head.events },
                       { sizeof (Head) } };
  describe_events (&self->head, attributes);
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    self->head.features[0] |= G_GUINT64_CONSTANT (1) << features[i];
  write_bytes (self, &self->head, sizeof self->head);
  return self;
}

/* One stack copy is much like the last, so this saves far more writing than it costs. */
static void
write_batch (SamplerFile *self)
{
  ZSTD_inBuffer input = { self->batch->data, self->batch->len };
  struct
  {
    struct perf_event_header header;
    guint8 bytes[PIECE_SIZE];
  } piece;

  for (gsize unwritten = input.size; unwritten > 0 && !ZSTD_isError (unwritten);)
    {
      ZSTD_outBuffer output = { piece.bytes, sizeof piece.bytes };

      unwritten = ZSTD_compressStream2 (self->compressor, &output, &input, ZSTD_e_flush);
      piece.header = (struct perf_event_header){ RECORD_COMPRESSED, 0, sizeof piece.header + output.pos };
      write_bytes (self, &piece, piece.header.size);
      self->head.data.size += piece.header.size;
    }
  g_byte_array_set_size (self->batch, 0);
}

static void
append (GByteArray *array, gconstpointer bytes, gsize size)
{
  g_byte_array_append (array, bytes, size);
}

static void
append_padded (GByteArray *array, const char *text, gsize size)
{
  guint start = array->len;

  strncpy ((char *) g_byte_array_set_size (array, start + size)->data + start, text, size);
}

static gsize
padded_size (const char *text, gsize alignment)
{
  return (strlen (text) / alignment + 1) * alignment;
}

static void
begin_record (SamplerFile *self, gconstpointer bytes, gsize size)
{
  if (self->batch->len >= BATCH_SIZE)
    write_batch (self);
  append (self->batch, bytes, size);
  self->round_has_records = TRUE;
}

/* The kernel always sends room for a whole stack copy, then says how much of it is filled. */
static void
trim_stack (SamplerSampleHead *sample)
{
  guint64 *registers = (guint64 *) (sample + 1) + sample->chain_length;
  guint64 *stack = registers + 1 + (*registers != 0 ? __builtin_popcountll (SAMPLER_ALL_REGISTERS) : 0);
  guint64 room = *stack;
  guint64 filled = room > 0 ? stack[1 + room / sizeof *stack] & ~(sizeof *stack - 1) : 0;

  if (filled == 0)
    return;
  stack[0] = stack[1 + filled / sizeof *stack] = filled;
  sample->header.size -= room - filled;
}

void
sampler_file_add_record (SamplerFile *self, struct perf_event_header *record)
{
  /* One id stands for the kernel's many, so that the header need not list them. */
  if (record->type == PERF_RECORD_SAMPLE)
    {
      ((SamplerSampleHead *) record)->event = EVENT_CPU;
      trim_stack ((SamplerSampleHead *) record);
    }
  else
    sampler_record_get_id (record)->event = EVENT_CPU;
  if (record->type == PERF_RECORD_LOST)
    *(guint64 *) (record + 1) = EVENT_CPU;
  begin_record (self, record, record->size);
}

void
sampler_file_add_description (SamplerFile *self,
                              struct perf_event_header header,
                              gconstpointer fields,
                              const char *text,
                              SamplerSampleId id)
{
  gsize fields_size = header.size;
  gsize text_size = padded_size (text, sizeof (guint64));

  header.size = sizeof header + fields_size + text_size + sizeof id;
  id.event = EVENT_CPU;
  begin_record (self, &header, sizeof header);
  append (self->batch, fields, fields_size);
  append_padded (self->batch, text, text_size);
  append (self->batch, &id, sizeof id);
}

void
sampler_file_add_wait_stack (SamplerFile *self,
                             SamplerSampleId id,
                             guint64 sp,
                             guint64 pc,
                             gconstpointer stack,
                             guint64 size)
{
  const guint64 middle[] = { PERF_SAMPLE_REGS_ABI_64, sp, pc, size };
  SamplerSampleHead head = {
    { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, sizeof head + sizeof middle + size + sizeof size },
    EVENT_WAIT_STACKS,
    pc,
    id.pid,
    id.tid,
    id.time,
    1,
  };

  begin_record (self, &head, sizeof head);
  append (self->batch, middle, sizeof middle);
  append (self->batch, stack, size);
  append (self->batch, &size, sizeof size);
}

void
sampler_file_end_round (SamplerFile *self)
{
  struct perf_event_header round = { RECORD_FINISHED_ROUND, 0, sizeof round };

  if (self->round_has_records)
    append (self->batch, &round, sizeof round);
  self->round_has_records = FALSE;
}

guint64
sampler_file_get_size (const SamplerFile *self)
{
  return self->head.data.offset + self->head.data.size;
}

static void
append_string (GByteArray *array, const char *text)
{
  guint32 size = padded_size (text, NAME_ALIGNMENT);

  append (array, &size, sizeof size);
  append_padded (array, text, size);
}

static void
append_events (GByteArray *array, const Head *head)
{
  const char *names[N_EVENTS] = { head->events[0].attributes.exclude_kernel ? "cpu-clock:u" : "cpu-clock",
                                  "wait-stacks" };

  append (array, (guint32[]){ N_EVENTS, sizeof (struct perf_event_attr) }, 2 * sizeof (guint32));
  for (guint i = 0; i < N_EVENTS; i++)
    {
      append (array, &head->events[i].attributes, sizeof (struct perf_event_attr));
      append (array, &(guint32){ 1 }, sizeof (guint32));
      append_string (array, names[i]);
      append (array, &head->ids[i], sizeof head->ids[i]);
    }
}

static void
append_feature (GByteArray *array, guint feature, const Head *head)
{
  const guint32 processors[] = { sysconf (_SC_NPROCESSORS_CONF), sysconf (_SC_NPROCESSORS_ONLN) };
  /* Version, zstd, level, ratio and buffer. */
  const guint32 compression[] = { 0, 1, COMPRESSION_LEVEL, 1, UNPACKED_LIMIT };
  struct utsname system;

  uname (&system);
  if (feature == FEATURE_PROCESSORS)
    append (array, processors, sizeof processors);
  else if (feature == FEATURE_COMPRESSION)
    append (array, compression, sizeof compression);
  else if (feature == FEATURE_EVENTS)
    append_events (array, head);
  else
    append_string (array, feature == FEATURE_RELEASE ? system.release : system.machine);
}

static void
write_features (SamplerFile *self)
{
  Section sections[G_N_ELEMENTS (features)];
  g_autoptr (GByteArray) contents = g_byte_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    {
      guint start = contents->len;

      append_feature (contents, features[i], &self->head);
      sections[i] =
          (Section){ sampler_file_get_size (self) + sizeof sections + start, contents->len - start };
    }
  write_bytes (self, sections, sizeof sections);
  write_bytes (self, contents->data, contents->len);
}

gboolean
sampler_file_finish (SamplerFile *self, GError **error)
{
  write_batch (self);
  write_features (self);
  if (self->error == NULL)
    g_seekable_seek (G_SEEKABLE (self->stream), 0, G_SEEK_SET, NULL, &self->error);
  write_bytes (self, &self->head, sizeof self->head);
  if (self->error == NULL)
    return g_output_stream_close (self->stream, NULL, error);
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

void
sampler_file_free (SamplerFile *self)
{
  ZSTD_freeCCtx (self->compressor);
  g_byte_array_unref (self->batch);
  g_clear_error (&self->error);
  g_object_unref (self->stream);
  g_free (self);
}
