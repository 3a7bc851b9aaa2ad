#include "ember-trace.h"

#include <glib/gi18n.h>

static void
add_derived_metric (EmberTrace *self, EmberSeries *series)
{
  g_ptr_array_add (self->derived_metrics, series);
  g_ptr_array_add (self->metrics, series);
}

static void
add_active_time (EmberTrace *self)
{
  const EmberSeries *wall = self->thread_samples;
  EmberSeries *active;
  gsize n_running = 0;

  for (gsize i = 0; i < wall->length; i++)
    n_running += self->states[i] == EMBER_STATE_RUNNING;

  active = ember_series_new ("active", EMBER_UNIT_TIME, n_running);
  for (gsize i = 0; i < wall->length; i++)
    if (self->states[i] == EMBER_STATE_RUNNING)
      {
        EmberSample sample = ember_series_get (wall, i);

        ember_series_append (active, &sample);
      }
  add_derived_metric (self, active);
}

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  gint64 first = ember_span_end (a);
  gint64 second = ember_span_end (b);

  return (first > second) - (first < second);
}

static void
add_span_metric (EmberTrace *self, const char *name, EmberSpanKind kind)
{
  g_autoptr (GArray) spans = NULL;
  EmberSeries *series;

  if (!ember_trace_has_recorded (self, kind))
    return;

  spans = g_array_copy (self->spans[kind]);
  g_array_sort (spans, compare_ends);
  series = ember_series_new (name, EMBER_UNIT_TIME, spans->len);
  for (guint i = 0; i < spans->len; i++)
    {
      const EmberSpan *span = &g_array_index (spans, EmberSpan, i);

      if (!(span->flags & EMBER_SPAN_UNFINISHED))
        ember_series_append (
            series, &(EmberSample){ ember_span_end (span), span->duration, span->stack, span->thread });
    }
  add_derived_metric (self, series);
}

/* The timer and gate threads wait all day, and would bury the waits that hold something up. */
static void
drop_idle_waits (EmberTrace *self, const EmberStackStates *stack_states)
{
  g_autoptr (GArray) all = self->spans[EMBER_SPAN_WAIT];

  self->spans[EMBER_SPAN_WAIT] = g_array_new (FALSE, FALSE, sizeof (EmberSpan));
  for (guint i = 0; i < all->len; i++)
    {
      const EmberSpan *span = &g_array_index (all, EmberSpan, i);

      if (ember_stack_states_get_wait (stack_states, span->stack) != EMBER_STATE_IDLE)
        g_array_append_vals (self->spans[EMBER_SPAN_WAIT], span, 1);
    }
}

/* Returns: a string id for the innermost call on @stack that has a name. */
static guint32
name_file_call (EmberTrace *self, guint32 stack, guint32 *name_of_function)
{
  const EmberStackNode *node = ember_index_stack (self->index, stack);

  while (node->parent != 0 &&
         ember_index_function (self->index, node->function)->role != EMBER_ROLE_BLOCKS_ON_FILE)
    node = ember_index_stack (self->index, node->parent);
  if (name_of_function[node->function] == 0)
    {
      name_of_function[node->function] = self->index->strings->len + self->derived_strings->len;
      g_ptr_array_add (self->derived_strings,
                       g_strconcat ("File IO (inferred): ",
                                    ember_index_function (self->index, node->function)->short_label, NULL));
    }
  return name_of_function[node->function];
}

/* File IO has no events. A run of samples in one blocking call is the nearest thing to one. */
static void
infer_file_spans (EmberTrace *self)
{
  const EmberSeries *wall = self->thread_samples;
  GArray *spans = g_array_copy (self->spans[EMBER_SPAN_FILE]);
  g_autofree guint *latest = g_new0 (guint, self->index->threads->len); /* positions, plus 1 */
  g_autofree guint32 *name_of_function = g_new0 (guint32, self->index->functions->len);

  for (gsize i = 0; i < wall->length; i++)
    {
      EmberSample sample;
      EmberSpan *run;
      guint32 name;

      if (self->states[i] != EMBER_STATE_FILE)
        continue;
      sample = ember_series_get (wall, i);
      run = latest[sample.thread] > 0 ? &g_array_index (spans, EmberSpan, latest[sample.thread] - 1) : NULL;
      name = name_file_call (self, sample.stack, name_of_function);
      if (run != NULL && run->name == name && ember_span_end (run) == sample.time - sample.weight)
        run->duration += sample.weight;
      else
        {
          EmberSpan span = { sample.time - sample.weight,
                             sample.weight,
                             sample.thread,
                             sample.stack,
                             name,
                             name,
                             .kind = EMBER_SPAN_FILE,
                             .flags = EMBER_SPAN_INFERRED };

          latest[sample.thread] = g_array_append_vals (spans, &span, 1)->len;
        }
    }
  ember_spans_sort (spans);
  g_array_unref (self->spans[EMBER_SPAN_FILE]);
  self->spans[EMBER_SPAN_FILE] = spans;
}

EmberTrace *
ember_trace_new (EmberIndex *index)
{
  EmberTrace *self = g_atomic_rc_box_new0 (EmberTrace);
  g_autoptr (EmberStackStates) stack_states = ember_stack_states_new (index);

  const EmberSeries *wall = ember_series_find_by_name (index->series, "wall");
  guint position;

  self->trees = ember_tree_cache_new (index);
  self->checkpoints = ember_checkpoints_new (index->stacks->len);
  self->index = index;
  self->heaps = ember_heap_cache_new (index);
  self->metrics = g_ptr_array_new ();
  self->derived_metrics = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_series_free);
  self->derived_strings = g_ptr_array_new_with_free_func (g_free);
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    self->spans[kind] = g_array_ref (index->spans[kind]);
  drop_idle_waits (self, stack_states);

  if (!index->facts.is_untimed)
    self->thread_samples = wall != NULL ? wall : ember_series_find_by_name (index->series, "cpu");
  if (self->thread_samples != NULL)
    {
      self->states = ember_stack_states_classify (stack_states, self->thread_samples);
      if (!index->facts.is_foreign && wall != NULL)
        add_active_time (self);
      if (!(index->facts.recorded_spans & 1 << EMBER_SPAN_FILE))
        infer_file_spans (self);
    }
  g_ptr_array_extend (self->metrics, index->series, NULL, NULL);
  if (g_ptr_array_find (self->metrics, ember_series_find_by_name (index->series, "cpu"), &position))
    g_ptr_array_insert (self->metrics, 0, g_ptr_array_steal_index (self->metrics, position));
  add_span_metric (self, "lock", EMBER_SPAN_LOCK);
  add_span_metric (self, "wait", EMBER_SPAN_WAIT);
  return self;
}

EmberTrace *
ember_trace_ref (EmberTrace *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
trace_clear (gpointer data)
{
  EmberTrace *self = data;

  ember_tree_cache_free (self->trees);
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    g_array_unref (self->spans[kind]);
  g_ptr_array_unref (self->metrics);
  g_ptr_array_unref (self->derived_metrics);
  g_ptr_array_unref (self->derived_strings);
  g_free (self->states);
  ember_checkpoints_free (self->checkpoints);

  ember_heap_cache_free (self->heaps);
  ember_index_free (self->index);
}

void
ember_trace_unref (EmberTrace *self)
{
  g_atomic_rc_box_release_full (self, trace_clear);
}

const EmberSeries *
ember_trace_find_metric (const EmberTrace *self, const char *name)
{
  return ember_series_find_by_name (self->metrics, name);
}

const char *
ember_trace_get_metric_name (const EmberTrace *self, const EmberQuery *query)
{
  if (query->metric != NULL)
    return g_intern_string (query->metric);
  return g_intern_string (
      self->metrics->len > 0 ? ((const EmberSeries *) g_ptr_array_index (self->metrics, 0))->name : "active");
}

const EmberCallTree *
ember_trace_get_tree (EmberTrace *self, EmberShape shape)
{
  g_autoptr (EmberCallTree) tree = ember_tree_cache_get (self->trees, shape, NULL);

  /* The cache keeps it for good. */
  return tree;
}

const char *
ember_trace_get_string (const EmberTrace *self, guint32 id)
{
  guint n_stored = self->index->strings->len;

  return id < n_stored ? ember_index_string (self->index, id)
                       : g_ptr_array_index (self->derived_strings, id - n_stored);
}

gboolean
ember_trace_has_recorded (const EmberTrace *self, EmberSpanKind kind)
{
  const gint64 collections =
      1 << EMBER_SPAN_GC_PAUSE | 1 << EMBER_SPAN_GC_BLOCKING | 1 << EMBER_SPAN_GC_BACKGROUND;
  gint64 evidence = (1 << kind) & collections ? collections : 1 << kind;

  return (self->index->facts.recorded_spans & evidence) != 0 ||
         (kind == EMBER_SPAN_FILE && ember_trace_find_metric (self, "active") != NULL &&
          ember_trace_find_metric (self, "cpu") == NULL);
}

guint
ember_trace_count_counters (const EmberTrace *self, EmberCounterKind kind)
{
  guint count = 0;

  for (guint32 id = 1; id < self->index->counters->len; id++)
    count += ember_index_counter (self->index, id)->kind == kind;
  return count;
}

EmberRange
ember_trace_clamp (const EmberTrace *self, EmberRange range)
{
  gint64 end = MAX (self->index->facts.end, 1);

  return (EmberRange){ CLAMP (range.from, 0, end), CLAMP (range.to, 0, end) };
}

char *
ember_trace_dup_thread_label (const EmberTrace *self, guint32 thread)
{
  const EmberThread *known = ember_index_thread (self->index, thread);

  if (known->system_id == 0 && known->name[0] != '\0')
    return g_strdup (known->name);
  return g_strdup_printf ("%s %" G_GINT64_FORMAT, known->name[0] != '\0' ? known->name : _ ("Thread"),
                          known->system_id);
}

gboolean
ember_trace_is_only_heap (const EmberTrace *self)
{
  for (guint i = 0; i < self->metrics->len; i++)
    if (((const EmberSeries *) g_ptr_array_index (self->metrics, i))->length > 0)
      return FALSE;
  return self->index->heaps->len > 0;
}
