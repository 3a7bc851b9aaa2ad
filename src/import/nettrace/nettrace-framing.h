#pragma once

#include "ember-source.h"

/* The outer layer of the file: a header, then blocks. */

#define NETTRACE_MAGIC "Nettrace"
/* From this version on, framing, metadata and threads are written another way. */
#define NETTRACE_TABLES_VERSION 6

typedef struct
{
  guint32 version;
  guint16 utc[8]; /* year, month, weekday, day, hour, minute, second, millisecond */
  guint64 start_ticks;
  guint64 ticks_per_second;
  guint32 pointer_size;
  guint32 pid;
  guint32 n_processors;
  guint32 nominal_sample_period;
} NettraceHeader;

typedef enum
{
  NETTRACE_BLOCK_END,
  NETTRACE_BLOCK_EVENTS,
  NETTRACE_BLOCK_METADATA,
  NETTRACE_BLOCK_STACKS,
  NETTRACE_BLOCK_SEQUENCE_POINT,
  NETTRACE_BLOCK_THREADS, /* these three came with version 6 */
  NETTRACE_BLOCK_REMOVED_THREADS,
  NETTRACE_BLOCK_LABELS,
  NETTRACE_BLOCK_UNKNOWN,
} NettraceBlockKind;

gboolean nettrace_read_header (EmberSource *source, NettraceHeader *header, GError **error);

/* Reads one whole block. @content is (transfer full), and may be left alone at the end of the file. */
gboolean nettrace_read_block (EmberSource *source,
                              const NettraceHeader *header,
                              NettraceBlockKind *kind,
                              GBytes **content,
                              GError **error);

/* Leaves out what lies before the first new kind of event near the end, where rundown is. */
gboolean nettrace_jump_to_tail (EmberSource *source, const NettraceHeader *header);

/* The strings of version 6: a length, then UTF-8. */
EmberReader nettrace_skip_text (EmberReader *reader);
/* Returns: (transfer full): valid UTF-8, never NULL. */
char *nettrace_read_text (EmberReader *reader);
