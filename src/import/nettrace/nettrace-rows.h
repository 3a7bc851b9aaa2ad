#pragma once

#include "ember-reader.h"

/* A row of an event block or a metadata block. Its pointers are into the block. */
typedef struct
{
  guint32 metadata_id;
  guint32 sequence;
  guint32 stack_id;
  guint32 payload_size;
  guint32 label_list;     /* in version 6, where it stands for the activities, and threads are numbered */
  guint64 capture_thread; /* the one that wrote the event */
  guint64 thread;         /* the one that the event is about */
  guint64 ticks;
  const guint8 *activity; /* NULL if it is all zeros */
  const guint8 *related_activity;
  const guint8 *payload;

  /* Of the whole block. */
  gboolean has_labels;
  gboolean is_compressed;
} NettraceRow;

/* Steps over the header of @block, and clears @row, since rows build on the one before. */
void nettrace_rows_begin (EmberReader *block, guint version, NettraceRow *row);

/* Returns: FALSE at the end of @block, or if it has failed. */
gboolean nettrace_rows_next (EmberReader *block, NettraceRow *row);

/* Returns: (transfer none): the id, or NULL if it is all zeros. */
const guint8 *nettrace_read_activity (EmberReader *reader);
