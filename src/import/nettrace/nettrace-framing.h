#pragma once

#include "ember-source.h"

/* The outer layer of the file: a header, then blocks. */

#define NETTRACE_MAGIC "Nettrace"

typedef struct
{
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
  NETTRACE_BLOCK_UNKNOWN,
} NettraceBlockKind;

gboolean nettrace_read_header (EmberSource *source, NettraceHeader *header, GError **error);

/* Reads one whole block. @content is (transfer full), and left alone at the end of the file. */
gboolean nettrace_read_block (EmberSource *source, NettraceBlockKind *kind, GBytes **content, GError **error);
