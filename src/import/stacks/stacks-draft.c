#include "stacks/stacks-draft.h"

#include <math.h>

/* The sum of two such numbers still fits. It is the year 2116 in nanoseconds of Unix time. */
#define NUMBER_LIMIT (G_MAXINT64 / 2)

static const struct
{
  const char *name;
  const char *symbol;
  StacksUnit meaning;
} units[] = {
  { "nanoseconds", "ns", { EMBER_UNIT_TIME, 1 } },
  { "microseconds", "us", { EMBER_UNIT_TIME, 1e3 } },
  { "milliseconds", "ms", { EMBER_UNIT_TIME, 1e6 } },
  { "seconds", "s", { EMBER_UNIT_TIME, 1e9 } },
  { "bytes", "b", { EMBER_UNIT_BYTES, 1 } },
  { "kilobytes", "kb", { EMBER_UNIT_BYTES, 1 << 10 } },
  { "megabytes", "mb", { EMBER_UNIT_BYTES, 1 << 20 } },
};

StacksUnit
stacks_parse_unit (const char *name)
{
  g_autofree char *plural = g_strconcat (name, "s", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_ascii_strcasecmp (name, units[i].name) == 0 || g_ascii_strcasecmp (plural, units[i].name) == 0 ||
        g_ascii_strcasecmp (name, units[i].symbol) == 0)
      return units[i].meaning;
  return (StacksUnit){ EMBER_UNIT_COUNT, 1 };
}

static GArray *
table_new (guint element_size)
{
  return g_array_set_size (g_array_new (FALSE, TRUE, element_size), 1);
}

static void
metric_clear (gpointer metric)
{
  g_clear_pointer (&((StacksMetric *) metric)->samples, g_array_unref);
}

StacksDraft *
stacks_draft_new (EmberIndexWriter *writer)
{
  StacksDraft *self = g_new0 (StacksDraft, 1);

  self->writer = writer;
  self->facts = ember_index_writer_get_facts (writer);
  self->facts->is_foreign = TRUE;
  self->frames = table_new (sizeof (StacksFrame));
  self->frame_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->nodes = table_new (sizeof (StacksNode));
  self->latest_path = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->metrics = table_new (sizeof (StacksMetric));
  g_array_set_clear_func (self->metrics, metric_clear);
  self->threads = table_new (sizeof (EmberThread));
  self->spans = g_array_new (FALSE, FALSE, sizeof (EmberSpan));
  self->points = g_array_new (FALSE, FALSE, sizeof (StacksPoint));
  return self;
}

void
stacks_draft_free (StacksDraft *self)
{
  g_array_unref (self->frames);
  g_hash_table_unref (self->frame_by_name);
  g_array_unref (self->nodes);
  ember_id_map_clear (&self->node_ids);
  g_array_unref (self->latest_path);
  g_array_unref (self->metrics);
  g_array_unref (self->threads);
  g_array_unref (self->spans);
  g_array_unref (self->points);
  g_free (self);
}

static const char *
keep_valid (StacksDraft *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return ember_index_writer_keep (self->writer, valid);
}

guint32
stacks_draft_add_frame (StacksDraft *self)
{
  return g_array_append_vals (self->frames, &(StacksFrame){ STACKS_UNKNOWN_NAME, "" }, 1)->len - 1;
}

void
stacks_draft_name_frame (StacksDraft *self, guint32 frame, const char *name, const char *origin)
{
  g_array_index (self->frames, StacksFrame, frame) =
      (StacksFrame){ keep_valid (self, name), keep_valid (self, origin) };
}

guint32
stacks_draft_intern_frame (StacksDraft *self, const char *name)
{
  guint32 frame = GPOINTER_TO_UINT (g_hash_table_lookup (self->frame_by_name, name));

  if (frame == 0)
    {
      frame = stacks_draft_add_frame (self);
      stacks_draft_name_frame (self, frame, name, "");
      g_hash_table_insert (self->frame_by_name, (gpointer) ember_index_writer_keep (self->writer, name),
                           GUINT_TO_POINTER (frame));
    }
  return frame;
}

guint32
stacks_draft_intern_stack (StacksDraft *self, guint32 parent, guint32 frame)
{
  guint32 *id = ember_id_map_slot (&self->node_ids, ember_id_pair (parent, frame));

  if (*id == 0)
    *id = g_array_append_vals (self->nodes, &(StacksNode){ parent, frame }, 1)->len - 1;
  return *id;
}

guint32
stacks_draft_intern_path (StacksDraft *self, const guint32 *frames, guint length)
{
  guint32 stack = 0;

  if (self->latest_path->len < length)
    g_array_set_size (self->latest_path, length);
  for (guint depth = 0; depth < length; depth++)
    {
      guint32 *latest = &g_array_index (self->latest_path, guint32, depth);
      const StacksNode *node = &g_array_index (self->nodes, StacksNode, *latest);

      if (node->parent != stack || node->frame != frames[depth])
        *latest = stacks_draft_intern_stack (self, stack, frames[depth]);
      stack = *latest;
    }
  return stack;
}

guint32
stacks_draft_add_thread (StacksDraft *self, gint64 system_id)
{
  g_array_append_vals (self->threads, &(EmberThread){ system_id, "" }, 1);
  return ember_index_writer_add_thread (self->writer, system_id);
}

void
stacks_draft_name_thread (StacksDraft *self, guint32 thread, const char *name)
{
  g_array_index (self->threads, EmberThread, thread).name = keep_valid (self, name);
}

guint32
stacks_draft_intern_metric (StacksDraft *self, const char *name, EmberUnit unit)
{
  static const char *const times[] = { "cpu", "active", "wall", "lock", "wait", NULL };
  gboolean is_taken = unit != EMBER_UNIT_TIME && g_strv_contains (times, name);
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *other = g_strconcat (valid,
                                        unit == EMBER_UNIT_TIME    ? "_time"
                                        : unit == EMBER_UNIT_BYTES ? "_bytes"
                                                                   : "_count",
                                        NULL);
  StacksMetric metric = { .unit = unit };

  for (guint32 id = 1; id < self->metrics->len; id++)
    {
      const StacksMetric *known = &g_array_index (self->metrics, StacksMetric, id);

      if (known->unit == unit && (g_str_equal (known->name, valid) || g_str_equal (known->name, other)))
        return id;
      is_taken |= g_str_equal (known->name, valid);
    }
  metric.name = ember_index_writer_keep (self->writer, is_taken ? other : valid);
  metric.samples = g_array_new (FALSE, FALSE, sizeof (EmberSample));
  return g_array_append_val (self->metrics, metric)->len - 1;
}

gint64
stacks_draft_scale (StacksDraft *self, double value, double scale)
{
  /* Nanoseconds since 1970 have more digits than a double. */
  long double product = (long double) value * scale;

  if (fabsl (product) < NUMBER_LIMIT)
    return llrintl (product);
  self->has_overflowed = TRUE;
  return 0;
}

void
stacks_draft_add_sample (StacksDraft *self, guint32 metric, const EmberSample *sample)
{
  StacksMetric *row = &g_array_index (self->metrics, StacksMetric, metric);

  if (sample->weight > NUMBER_LIMIT - row->sum ||
      (row->unit == EMBER_UNIT_TIME && sample->weight > EMBER_TIME_LIMIT))
    {
      self->has_overflowed = TRUE;
      return;
    }
  row->sum += sample->weight;
  g_array_append_vals (row->samples, sample, 1);
}

void
stacks_draft_add_span (StacksDraft *self, const EmberSpan *span)
{
  g_array_append_vals (self->spans, span, 1);
}

void
stacks_draft_add_point (StacksDraft *self, const EmberCounter *counter, gint64 time, double value)
{
  if (isfinite (value))
    g_array_append_vals (
        self->points,
        &(StacksPoint){ { time, value }, ember_index_writer_intern_counter (self->writer, counter) }, 1);
}
