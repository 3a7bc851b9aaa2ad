#include "findings/ember-inquiry.h"

#include "ember-filter.h"

static EmberStackFacts
enter (EmberStackFacts caller,
       guint32 method,
       const EmberSymbol *symbol,
       EmberKnownCall call,
       EmberOwner blamed)
{
  EmberStackFacts self = caller;

  if (symbol->owner == EMBER_OWNER_MINE ||
      (caller.method == 0 && (caller.places & EMBER_IN_REQUEST) && (call.places & EMBER_STANDS_IN)))
    return (EmberStackFacts){ method, .places = caller.places & EMBER_LASTING_PLACES };
  if (symbol->owner == EMBER_OWNER_LIBRARY && blamed != EMBER_OWNER_MINE)
    self.method = method;
  else if (self.callee == 0 && symbol->role != EMBER_ROLE_UNNAMED && symbol->role != EMBER_ROLE_SAFE_POINT &&
           symbol->role != EMBER_ROLE_STUB && symbol->name[0] != '[')
    self.callee = method;
  if (self.work == EMBER_WORK_UNKNOWN ||
      (call.work >= EMBER_WORK_REGEX_BUILDING && self.work < EMBER_WORK_REGEX_BUILDING))
    self.work = call.work;
  self.places |= call.places;
  return self;
}

static void
read_stacks (EmberInquiry *self)
{
  const EmberIndex *index = self->trace->index;
  guint n_methods = self->methods->symbols->len;

  self->calls = g_new0 (EmberKnownCall, n_methods);
  for (guint32 method = 1; method < n_methods; method++)
    self->calls[method] = ember_known_call_look_up (ember_inquiry_method (self, method));

  self->stacks = g_new0 (EmberStackFacts, index->stacks->len);
  for (guint32 id = 1; id < index->stacks->len; id++)
    {
      const EmberStackNode *node = ember_index_stack (index, id);
      guint32 method = self->methods->symbol_of_function[node->function];
      EmberStackFacts caller = self->stacks[node->parent];

      self->stacks[id] =
          enter (caller, method, ember_inquiry_method (self, method), self->calls[method],
                 caller.method != 0 ? ember_inquiry_method (self, caller.method)->owner : EMBER_N_OWNERS);
    }
}

/* Opening, closing and listing files count as active time, but they wait for the disk as reads do.
 * A toolkit's loop is native code that waits for input. */
static EmberState
refine_running (const EmberInquiry *self, gsize i, const EmberStackFacts *facts)
{
  if (!(self->samples->flags[i] & EMBER_SAMPLE_EXTERNAL))
    return EMBER_STATE_RUNNING;
  if (facts->work == EMBER_WORK_FILES)
    return EMBER_STATE_FILE;
  if ((facts->places & EMBER_IN_EVENT_LOOP) &&
      (ember_inquiry_call (self, ember_index_stack (self->trace->index, self->samples->stack[i])->function)
           .places &
       EMBER_IN_EVENT_LOOP))
    return EMBER_STATE_IDLE;
  return EMBER_STATE_RUNNING;
}

static EmberDoing
classify (const EmberInquiry *self, gsize i, guint8 places)
{
  const EmberStackFacts *facts = &self->stacks[self->samples->stack[i]];
  EmberState state =
      self->samples == self->trace->thread_samples ? self->trace->states[i] : EMBER_STATE_RUNNING;
  gboolean calls_out = facts->work == EMBER_WORK_NETWORK || facts->work == EMBER_WORK_DATABASE;

  switch (state == EMBER_STATE_RUNNING ? refine_running (self, i, facts) : state)
    {
    case EMBER_STATE_IDLE:
      return EMBER_DOING_IDLE;
    case EMBER_STATE_PREEMPTED:
      return EMBER_DOING_PREEMPTED;
    case EMBER_STATE_LOCK:
      return places & EMBER_IN_PLUMBING ? EMBER_DOING_OWN_WAIT : EMBER_DOING_LOCK;
    case EMBER_STATE_FILE:
      return places & EMBER_LASTING_PLACES ? EMBER_DOING_IO : EMBER_DOING_BACKGROUND_IO;
    case EMBER_STATE_NETWORK:
      if (places & (EMBER_IN_REQUEST | EMBER_IN_EVENT_LOOP))
        return EMBER_DOING_IO;
      /* Anywhere else, a bare socket may just be waiting for its next message. */
      return !calls_out               ? EMBER_DOING_OWN_WAIT
             : places & EMBER_ON_POOL ? EMBER_DOING_IO
                                      : EMBER_DOING_BACKGROUND_IO;
    case EMBER_STATE_WAITING:
      if (!(places & EMBER_ON_POOL) || (places & EMBER_IN_PLUMBING) || facts->method == 0 ||
          facts->work == EMBER_WORK_PARALLEL)
        return EMBER_DOING_OWN_WAIT;
      if (calls_out)
        return EMBER_DOING_IO;
      if ((places & EMBER_WAITS_FOR_TURN) && (places & EMBER_IN_REQUEST))
        return EMBER_DOING_LOCK;
      return places & EMBER_WAITS_FOR_TASK ? EMBER_DOING_TASK_WAIT : EMBER_DOING_POOL_WAIT;
    default:
      return EMBER_DOING_RUN;
    }
}

typedef struct
{
  guint8 on_pool; /* a stack that was cut has lost the frames that say so */
  EmberDoing doing;
  guint32 method;
  gint64 run_start;
} ThreadState;

static void
charge_sample (EmberInquiry *self, gsize i, ThreadState *thread)
{
  const EmberStackFacts *facts = &self->stacks[self->samples->stack[i]];
  EmberDoing doing = classify (self, i, facts->places | thread->on_pool);
  EmberRange extent = ember_inquiry_get_extent (self, i);
  EmberLedger *ledger = &self->doing[doing];
  gboolean is_new = doing != thread->doing || facts->method != thread->method;

  /* Methods take turns within one stretch of running, and each counts once in it. */
  if (doing == EMBER_DOING_RUN && thread->doing != EMBER_DOING_RUN)
    thread->run_start = extent.from;
  else if (doing == EMBER_DOING_RUN)
    is_new = is_new && ledger->by_method[facts->method].range.to <= thread->run_start;

  ember_ledger_add (ledger, facts->method, ember_inquiry_get_weight (self, i), is_new, extent);
  self->doings[i - self->first] = doing;
  thread->on_pool |= facts->places & EMBER_ON_POOL;
  if (doing == EMBER_DOING_PREEMPTED)
    return;
  thread->doing = doing;
  thread->method = facts->method;
}

static const EmberSeries *
choose_samples (const EmberTrace *trace)
{
  const EmberSeries *first = trace->metrics->len > 0 ? g_ptr_array_index (trace->metrics, 0) : NULL;

  if (trace->thread_samples != NULL)
    return trace->thread_samples;
  if (first == NULL || first->unit == EMBER_UNIT_BYTES ||
      g_strv_contains ((const char *[]){ "lock", "wait", "exceptions", NULL }, first->name))
    return NULL;
  return first;
}

static void
read_samples (EmberInquiry *self)
{
  const EmberSeries *samples = self->samples;
  g_autofree ThreadState *threads = g_new0 (ThreadState, self->trace->index->threads->len);
  gint64 reach = samples->unit == EMBER_UNIT_TIME ? samples->heaviest : 0;

  self->first = ember_series_find (samples, self->query.range.from);
  self->end = MAX (self->first, ember_series_find (samples, self->query.range.to + reach));
  self->doings = g_malloc0 (self->end - self->first + 1);
  for (gsize i = self->first; i < self->end; i++)
    {
      guint32 thread = samples->thread[i];

      if (!ember_query_has_thread (&self->query, thread) || ember_inquiry_get_weight (self, i) <= 0)
        continue;
      if (self->chosen_stacks != NULL && !self->chosen_stacks[samples->stack[i]])
        threads[thread].doing = EMBER_DOING_UNSELECTED;
      else
        charge_sample (self, i, &threads[thread]);
      if (self->thread_lists[thread] == NULL)
        self->thread_lists[thread] = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_vals (self->thread_lists[thread], &(guint32){ i }, 1);
    }
  for (guint doing = EMBER_DOING_RUN; doing < EMBER_N_DOINGS; doing++)
    self->busy += self->doing[doing].total.weight;
}

static void
read_spans (EmberInquiry *self)
{
  g_autoptr (GPtrArray) requests = ember_inquiry_list_spans (self, EMBER_KIND (EMBER_SPAN_REQUEST));

  self->requests = g_ptr_array_new ();
  for (guint i = 0; i < requests->len; i++)
    if (ember_span_is_timed (g_ptr_array_index (requests, i)))
      g_ptr_array_add (self->requests, g_ptr_array_index (requests, i));
  self->request_statistics = ember_spans_measure (self->requests);

  self->pauses = ember_inquiry_list_spans (self, EMBER_KIND (EMBER_SPAN_GC_PAUSE));
  self->paused_before = g_new0 (gint64, self->pauses->len + 1);
  for (guint i = 0; i < self->pauses->len; i++)
    self->paused_before[i + 1] =
        self->paused_before[i] + ((const EmberSpan *) g_ptr_array_index (self->pauses, i))->duration;
}

EmberInquiry *
ember_inquiry_new_blank (EmberRange range)
{
  EmberInquiry *self = g_new0 (EmberInquiry, 1);

  self->range = range;
  self->duration = MAX (range.to - range.from, 0);
  self->findings = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_finding_free);
  self->words = g_ptr_array_new_with_free_func (g_free);
  return self;
}

EmberInquiry *
ember_inquiry_new (EmberTrace *trace, const EmberQuery *query)
{
  EmberInquiry *self = ember_inquiry_new_blank (ember_trace_clamp (trace, query->range));

  self->trace = trace;
  self->query = ember_query_copy (query);
  self->query.object_type = 0;
  self->chosen_stacks = ember_filter_get_stacks (self->query.filter);
  if (trace->index->facts.end == 0 || trace->index->facts.is_untimed)
    self->duration = 0;
  self->methods = ember_trace_get_tree (trace, (EmberShape){ 0 })->symbols;
  self->samples = choose_samples (trace);
  self->thread_lists = g_new0 (GArray *, trace->index->threads->len);
  for (guint doing = 0; doing < EMBER_N_DOINGS; doing++)
    self->doing[doing] = ember_ledger_new (self);

  read_stacks (self);
  read_spans (self);
  if (self->samples != NULL)
    read_samples (self);
  return self;
}

void
ember_inquiry_free (EmberInquiry *self)
{
  for (guint thread = 0; self->trace != NULL && thread < self->trace->index->threads->len; thread++)
    g_clear_pointer (&self->thread_lists[thread], g_array_unref);
  for (guint doing = 0; doing < EMBER_N_DOINGS; doing++)
    ember_ledger_clear (&self->doing[doing]);
  ember_query_clear (&self->query);
  g_clear_pointer (&self->requests, g_ptr_array_unref);
  g_clear_pointer (&self->pauses, g_ptr_array_unref);
  g_clear_pointer (&self->findings, g_ptr_array_unref);
  g_clear_pointer (&self->explanations, g_array_unref);
  g_ptr_array_unref (self->words);
  g_free (self->thread_lists);
  g_free (self->doings);

  g_free (self->stacks);
  g_free (self->calls);
  g_free (self->paused_before);
  g_free (self);
}

EmberRange
ember_inquiry_get_extent (const EmberInquiry *self, gsize position)
{
  gint64 time = self->samples->time[position];
  gint64 length = self->samples->unit == EMBER_UNIT_TIME ? ember_series_weight (self->samples, position) : 0;

  return (EmberRange){ MAX (time - length, self->query.range.from), MIN (time, self->query.range.to) };
}

gint64
ember_inquiry_get_weight (const EmberInquiry *self, gsize position)
{
  EmberRange extent = ember_inquiry_get_extent (self, position);

  return self->samples->unit == EMBER_UNIT_TIME ? extent.to - extent.from
                                                : ember_series_weight (self->samples, position);
}

gboolean
ember_inquiry_find_sample (const EmberInquiry *self, guint32 thread, gint64 time, gsize *position)
{
  const GArray *list = self->thread_lists[thread];
  guint low = 0;

  for (guint high = list != NULL ? list->len : 0; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (self->samples->time[g_array_index (list, guint32, middle)] < time)
        low = middle + 1;
      else
        high = middle;
    }
  if (list == NULL || low == list->len)
    return FALSE;
  *position = g_array_index (list, guint32, low);
  return ember_inquiry_get_extent (self, *position).from <= time;
}

static gint64
sum_pauses_before (const EmberInquiry *self, gint64 time)
{
  const EmberSpan *last;
  guint low = 0;

  for (guint high = self->pauses->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (((const EmberSpan *) g_ptr_array_index (self->pauses, middle))->start < time)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return 0;
  last = g_ptr_array_index (self->pauses, low - 1);
  return self->paused_before[low] - MAX (0, ember_span_end (last) - time);
}

gint64
ember_inquiry_sum_pauses (const EmberInquiry *self, EmberRange range)
{
  gint64 paused = sum_pauses_before (self, range.to) - sum_pauses_before (self, range.from);

  return CLAMP (paused, 0, MAX (range.to - range.from, 0));
}

GPtrArray *
ember_inquiry_list_spans (const EmberInquiry *self, EmberSpanKinds kinds)
{
  return ember_spans_select (self->trace, &self->query, kinds, EMBER_SPANS_OVERLAPPING);
}

gboolean
ember_inquiry_stack_has (const EmberInquiry *self, guint32 stack, guint32 method)
{
  for (; stack != 0; stack = ember_index_stack (self->trace->index, stack)->parent)
    if (self->stacks[stack].method == method)
      return TRUE;
  return FALSE;
}

double
ember_inquiry_load (const EmberInquiry *self, gint64 time)
{
  return ember_ratio (time, self->duration);
}

double
ember_inquiry_per_second (const EmberInquiry *self, gint64 amount)
{
  return ember_ratio (amount, self->duration) * EMBER_SECOND;
}
