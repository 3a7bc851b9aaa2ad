/* Adding costs up by the method that is responsible for them. */

#include "findings/ember-inquiry.h"

EmberLedger
ember_ledger_new (const EmberInquiry *inquiry)
{
  return (EmberLedger){ .by_method = g_new0 (EmberCharge, inquiry->methods->symbols->len) };
}

static void
charge_add (EmberCharge *self, gint64 weight, gint64 count, EmberRange range)
{
  if (self->weight != 0 || self->count != 0)
    range = (EmberRange){ MIN (self->range.from, range.from), MAX (self->range.to, range.to) };
  *self = (EmberCharge){ self->weight + weight, self->count + count, range };
}

void
ember_ledger_add (EmberLedger *self, guint32 method, gint64 weight, gint64 count, EmberRange range)
{
  charge_add (&self->total, weight, count, range);
  charge_add (&self->by_method[method], weight, count, range);
  if (method != 0 && (self->top == 0 || self->by_method[method].weight > self->by_method[self->top].weight))
    self->top = method;
}

void
ember_ledger_clear (EmberLedger *self)
{
  g_clear_pointer (&self->by_method, g_free);
}

static gboolean
is_selected (const EmberInquiry *inquiry, const EmberSeries *series, gsize i)
{
  return ember_query_has_thread (&inquiry->query, series->thread[i]) &&
         (inquiry->chosen_stacks == NULL || inquiry->chosen_stacks[series->stack[i]]);
}

EmberLedger
ember_ledger_of_events (const EmberInquiry *inquiry, const EmberSeries *series, guint8 flags)
{
  EmberLedger self = ember_ledger_new (inquiry);

  if (series == NULL)
    return self;
  for (gsize i = ember_series_find (series, inquiry->query.range.from);
       i < series->length && series->time[i] < inquiry->query.range.to; i++)
    if ((series->flags[i] & flags) == flags && is_selected (inquiry, series, i))
      ember_ledger_add (&self, ember_inquiry_stack (inquiry, series->stack[i])->method,
                        ember_series_weight (series, i), 1,
                        (EmberRange){ series->time[i], series->time[i] + 1 });
  return self;
}

guint32
ember_inquiry_find_main_type (const EmberInquiry *self,
                              const EmberSeries *series,
                              guint32 method,
                              gint64 *weight)
{
  g_autofree gint64 *weights = g_new0 (gint64, self->trace->index->object_types->len);
  guint32 top = 0;

  for (gsize i = ember_series_find (series, self->query.range.from);
       i < series->length && series->time[i] < self->query.range.to; i++)
    if (series->has_object_types && ember_inquiry_stack (self, series->stack[i])->method == method &&
        is_selected (self, series, i))
      {
        weights[series->object_type[i]] += ember_series_weight (series, i);
        top = weights[series->object_type[i]] > weights[top] ? series->object_type[i] : top;
      }
  *weight = weights[top];
  return top;
}

EmberBreakdown
ember_inquiry_break_down (const EmberInquiry *self, EmberDoing doing, guint32 method)
{
  g_autofree gint64 *callees = g_new0 (gint64, self->methods->symbols->len);
  EmberBreakdown parts = { 0 };

  for (gsize i = self->first; i < self->end; i++)
    {
      const EmberStackFacts *facts = ember_inquiry_stack (self, self->samples->stack[i]);
      gint64 weight;

      if (ember_inquiry_doing (self, i) != doing || facts->method != method)
        continue;
      weight = ember_inquiry_get_weight (self, i);
      parts.works[facts->work] += weight;
      callees[facts->callee] += weight;
      if (facts->callee == 0 && (self->samples->flags[i] & EMBER_SAMPLE_EXTERNAL))
        parts.in_native_leaf += weight;
      if (facts->callee != 0 && callees[facts->callee] > parts.callee_weight)
        {
          parts.callee = facts->callee;
          parts.callee_weight = callees[facts->callee];
        }
    }
  for (guint work = 1; work < EMBER_N_KNOWN_WORKS; work++)
    if (parts.works[work] > (parts.work != EMBER_WORK_UNKNOWN ? parts.works[parts.work] : 0))
      parts.work = work;
  return parts;
}
