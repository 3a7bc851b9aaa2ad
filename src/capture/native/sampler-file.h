#pragma once

#include <glib.h>
#include <linux/perf_event.h>

/* Writes an ordinary, compressed perf.data of two events: "cpu-clock", and "wait-stacks" for
 * the stacks of threads that were found blocked. For one thread at a time. */
typedef struct _SamplerFile SamplerFile;

#define SAMPLER_SAMPLE_TYPE                                                                            \
  (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | \
   PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)

/* Bits by asm/perf_regs.h. On both processors the stack pointer comes just before the program counter. */
#if defined(__aarch64__)
#define SAMPLER_ALL_REGISTERS G_GUINT64_CONSTANT (0x1ffffffff)
#define SAMPLER_SP_AND_PC (G_GUINT64_CONSTANT (3) << 31)
#else
#define SAMPLER_ALL_REGISTERS G_GUINT64_CONSTANT (0xff01ff)
#define SAMPLER_SP_AND_PC (G_GUINT64_CONSTANT (3) << 7)
#endif

#define SAMPLER_WAIT_STACK_SIZE 32768

/* How a sample of SAMPLER_SAMPLE_TYPE begins. */
typedef struct
{
  struct perf_event_header header;
  guint64 event;
  guint64 address;
  guint32 pid;
  guint32 tid;
  guint64 time;
  guint64 period;
  guint64 chain_length;
} SamplerSampleHead;

/* How every other record ends. */
typedef struct
{
  guint32 pid;
  guint32 tid;
  guint64 time;
  guint64 event;
} SamplerSampleId;

static inline SamplerSampleId *
sampler_record_get_id (struct perf_event_header *record)
{
  return (SamplerSampleId *) ((guint8 *) record + record->size) - 1;
}

SamplerFile *sampler_file_create (const char *path, const struct perf_event_attr *attributes, GError **error);

/* Adds a record from the kernel, changing it in place. A failure to write is reported at the end. */
void sampler_file_add_record (SamplerFile *self, struct perf_event_header *record);

/* Adds what the kernel would have said, had it been listening: @fields, whose size is that in
 * @header, then @text. */
void sampler_file_add_description (SamplerFile *self,
                                   struct perf_event_header header,
                                   gconstpointer fields,
                                   const char *text,
                                   SamplerSampleId id);

/* @stack has @size bytes from @sp upwards, a multiple of 8. */
void sampler_file_add_wait_stack (SamplerFile *self,
                                  SamplerSampleId id,
                                  guint64 sp,
                                  guint64 pc,
                                  gconstpointer stack,
                                  guint64 size);

/* Says that every ring has been read once more, which lets readers put records in order. */
void sampler_file_end_round (SamplerFile *self);

guint64 sampler_file_get_size (const SamplerFile *self);
gboolean sampler_file_finish (SamplerFile *self, GError **error);
void sampler_file_free (SamplerFile *self);
