#pragma once

#include "ember-database.h"
#include "ember-model.h"

/* Takes what an importer finds and streams it into a database. It holds only what must be
 * looked up again: distinct strings, stacks and threads. For one thread.
 *
 * Nothing here reports an error: ask ember_index_writer_check() now and then. */
typedef struct _EmberIndexWriter EmberIndexWriter;

/* @database is empty, and must outlive the writer. */
EmberIndexWriter *ember_index_writer_new (EmberDatabase *database);

/* Returns: (transfer none): the facts to fill in. Their texts must last until the writer has
 * finished, which ember_index_writer_keep() sees to. */
EmberFacts *ember_index_writer_get_facts (EmberIndexWriter *self);
const char *ember_index_writer_keep (EmberIndexWriter *self, const char *text);

/* Returns: (transfer none): the database, for a subject that keeps tables of its own. */
EmberDatabase *ember_index_writer_get_database (EmberIndexWriter *self);

guint32 ember_index_writer_intern_string (EmberIndexWriter *self, const char *text);
guint32 ember_index_writer_intern_thread (EmberIndexWriter *self, gint64 system_id);
/* For files whose threads have no ids (pass 0), or ids that are unique only within a process. */
guint32 ember_index_writer_add_thread (EmberIndexWriter *self, gint64 system_id);
void
ember_index_writer_name_thread (EmberIndexWriter *self, guint32 thread, const char *name, gboolean is_main);

/* Names often come at the end of a trace, so a frame can get its function later. */
guint32 ember_index_writer_add_frame (EmberIndexWriter *self, guint64 address);
guint32 ember_index_writer_add_function (EmberIndexWriter *self, const EmberFunction *function);
void ember_index_writer_name_frame (EmberIndexWriter *self, guint32 frame, guint32 function);
guint32 ember_index_writer_intern_stack (EmberIndexWriter *self, guint32 parent, guint32 frame);
/* Returns: the leaf frame of @stack, and the rest of it in @parent. */
guint32 ember_index_writer_split_stack (const EmberIndexWriter *self, guint32 stack, guint32 *parent);

guint32 ember_index_writer_add_object_type (EmberIndexWriter *self, const EmberObjectType *type);

/* A metric without samples is left out. Where two have one name, the first with samples wins. */
guint32 ember_index_writer_add_metric (EmberIndexWriter *self, const char *name, EmberUnit unit);
/* The samples of a metric must come in time order. */
void ember_index_writer_add_sample (EmberIndexWriter *self, guint32 metric, const EmberSample *sample);
/* Puts an array of EmberSample into the order in which they must be added. */
void ember_samples_sort (GArray *samples);

/* Spans may come in any order. */
void ember_index_writer_add_span (EmberIndexWriter *self, const EmberSpan *span);
/* Notes that spans of @kind were being recorded, so that having none of them means none happened. */
void ember_index_writer_mark_recorded (EmberIndexWriter *self, EmberSpanKind kind);

/* Counters are told apart by source and name. Their points must come in time order. */
guint32 ember_index_writer_intern_counter (EmberIndexWriter *self, const EmberCounter *counter);
void ember_index_writer_add_point (EmberIndexWriter *self, guint32 counter, gint64 time, double value);

guint32 ember_index_writer_add_event_type (EmberIndexWriter *self,
                                           const char *provider,
                                           const char *name,
                                           const char *layout);
/* Events must come in time order. */
void ember_index_writer_add_event (EmberIndexWriter *self, const EmberEvent *event);

gboolean ember_index_writer_check (const EmberIndexWriter *self, GError **error);
gboolean ember_index_writer_finish (EmberIndexWriter *self, GError **error);
void ember_index_writer_free (EmberIndexWriter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberIndexWriter, ember_index_writer_free)
