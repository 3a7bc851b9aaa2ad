#pragma once

#include "ember-id-map.h"
#include "nettrace-rows.h"

/* What the events of version 6 refer to by number: threads and lists of labels. */
typedef struct
{
  GArray *threads;
  EmberIdMap thread_by_index; /* positions, plus 1 */
  GArray *label_lists;
  EmberIdMap label_list_by_index; /* likewise */
  GPtrArray *label_blocks;
} NettraceTables;

typedef struct
{
  guint32 pid;
  guint64 tid;
  char *name; /* nullable */
  guint32 id; /* the index's, for the importer to fill in */
} NettraceThread;

void nettrace_tables_init (NettraceTables *self);
void nettrace_tables_clear (NettraceTables *self);

/* These return whether @block was sound. */
gboolean nettrace_tables_add_threads (NettraceTables *self, GBytes *block);
gboolean nettrace_tables_add_labels (NettraceTables *self, GBytes *block);

/* Returns: (transfer none) (nullable): valid until the tables change. */
NettraceThread *nettrace_tables_find_thread (const NettraceTables *self, guint64 index);

/* Gives @row the activity ids of its labels, which last until those are forgotten. */
void nettrace_tables_apply_labels (const NettraceTables *self, NettraceRow *row);

void nettrace_tables_forget_threads (NettraceTables *self);
void nettrace_tables_forget_labels (NettraceTables *self);
