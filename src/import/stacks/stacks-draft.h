#pragma once

#include "ember-id-map.h"
#include "ember-json.h"
#include "stacks/stacks-names.h"

/* What an importer has found in another tool's profile. Such a file may name its frames last, and
 * list one thread after another, so nothing can be written until all of it has been read.
 * Its frames, stacks and metrics are numbered from 1, apart from the writer's. */
typedef struct
{
  EmberIndexWriter *writer;
  EmberFacts *facts;
  gboolean has_origin; /* its times count from the start of the trace, and not from that of some clock */

  /*< private >*/
  GArray *frames; /* of StacksFrame */
  GHashTable *frame_by_name;
  GArray *nodes; /* of StacksNode */
  EmberIdMap node_ids;
  GArray *latest_path; /* of stacks, from the root */
  GArray *metrics;     /* of StacksMetric */
  GArray *threads;     /* of EmberThread, by the writer's id */
  GArray *spans;
  GArray *points; /* of StacksPoint */
  gboolean has_overflowed;
} StacksDraft;

typedef struct
{
  guint32 parent;
  guint32 frame;
} StacksNode;

typedef struct
{
  const char *name;
  EmberUnit unit;
  GArray *samples;
  gint64 sum;
} StacksMetric;

typedef struct
{
  EmberPoint point;
  guint32 counter;
} StacksPoint;

StacksDraft *stacks_draft_new (EmberIndexWriter *writer);
void stacks_draft_free (StacksDraft *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StacksDraft, stacks_draft_free)

/* Returns: a frame that is unknown until it is named. Names and origins need not be valid UTF-8. */
guint32 stacks_draft_add_frame (StacksDraft *self);
void stacks_draft_name_frame (StacksDraft *self, guint32 frame, const char *name, const char *origin);
/* For files that spell the name at each use. */
guint32 stacks_draft_intern_frame (StacksDraft *self, const char *name);

guint32 stacks_draft_intern_stack (StacksDraft *self, guint32 parent, guint32 frame);
/* @frames are from the root. It is quick where they begin as those of the call before did. */
guint32 stacks_draft_intern_path (StacksDraft *self, const guint32 *frames, guint length);

/* Returns: the writer's thread. @system_id is 0 if the file has none. */
guint32 stacks_draft_add_thread (StacksDraft *self, gint64 system_id);
void stacks_draft_name_thread (StacksDraft *self, guint32 thread, const char *name);

/* The first metric is the default. */
guint32 stacks_draft_intern_metric (StacksDraft *self, const char *name, EmberUnit unit);

/* Returns: @value times @scale as a whole number. One that does not fit fails the import. */
gint64 stacks_draft_scale (StacksDraft *self, double value, double scale);

/* The time of a sample that has none. */
#define STACKS_NO_TIME G_MININT64

/* These may come in any order, with times by any one clock. A sample may have no thread. */
void stacks_draft_add_sample (StacksDraft *self, guint32 metric, const EmberSample *sample);
void stacks_draft_add_span (StacksDraft *self, const EmberSpan *span);
void stacks_draft_add_point (StacksDraft *self, const EmberCounter *counter, gint64 time, double value);

/* Hands everything to the writer. @cause, if not NULL, is why reading stopped after @offset bytes:
 * a flaw if anything had been read, and otherwise the error. */
gboolean stacks_draft_finish (StacksDraft *self, const GError *cause, guint64 offset, GError **error);
/* The same, for a file that was read through @json. */
gboolean stacks_draft_finish_json (StacksDraft *self, EmberJson *json, GError **error);

typedef struct
{
  EmberUnit unit;
  double scale; /* to nanoseconds or bytes */
} StacksUnit;

/* Returns: the meaning of a unit such as "milliseconds". One that is not known is a count. */
StacksUnit stacks_parse_unit (const char *name);
