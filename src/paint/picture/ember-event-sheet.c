#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-viewpoint.h"
#include "ember-vocabulary.h"
#include "picture/ember-scene-sheets.h"

static void
begin_row (EmberSheet *self, const EmberSpan *span)
{
  ember_sheet_add_row (self, (EmberSheetRow){ .hit = { .kind = EMBER_HIT_SPAN, span->kind, span } });
}

static char *
dup_culprit (const EmberTrace *trace, const EmberSpan *span)
{
  const EmberFunction *culprit = ember_trace_blame (trace, span->stack);

  return g_strdup (culprit != NULL ? culprit->label : NULL);
}

static void
add_spans (EmberSheet *self, const EmberReview *review, GPtrArray *spans, guint limit)
{
  g_autoptr (GHashTable) noted = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < review->notes->len; i++)
    g_hash_table_add (noted, (gpointer) ember_viewpoint_find_span (
                                 ((EmberNote *) review->notes->pdata[i])->viewpoint, review->trace));
  ember_sheet_add_column (self, _ ("Method"), FALSE);
  ember_sheet_add_column (self, _ ("Start"), TRUE);
  ember_sheet_add_column (self, _ ("Duration"), TRUE);
  ember_spans_sort_longest_first (spans);
  for (guint i = 0; i < spans->len; i++)
    {
      const EmberSpan *span = g_ptr_array_index (spans, i);

      if (i >= limit && !g_hash_table_contains (noted, span))
        continue;
      begin_row (self, span);
      ember_sheet_add_cell (
          self, (EmberSheetCell){ g_strdup (ember_trace_get_string (review->trace, span->name)),
                                  span->flags & EMBER_SPAN_FAILED ? g_strdup (_ ("failed")) : NULL });
      ember_sheet_add_text (self, dup_culprit (review->trace, span));
      ember_sheet_add_text (self, ember_format_time (span->start, EMBER_MILLISECOND));
      ember_sheet_add_text (self, ember_span_dup_duration (span));
    }
  self->n_left_out = spans->len - self->rows->len;
}

static void
add_groups (EmberSheet *self, EmberTrace *trace, const GPtrArray *spans, gboolean is_by_stack, guint limit)
{
  static const char *const titles[] = { N_ ("Count"), N_ ("Sum"), N_ ("p50"), N_ ("p95"), N_ ("Longest") };
  g_autoptr (GArray) groups =
      ember_spans_group (trace, spans, is_by_stack ? EMBER_GROUP_BY_STACK : EMBER_GROUP_BY_NAME);

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    ember_sheet_add_column (self, _ (titles[i]), TRUE);
  for (guint i = 0; i < MIN (groups->len, limit); i++)
    {
      const EmberSpanGroup *group = &g_array_index (groups, EmberSpanGroup, i);
      const EmberSpanStatistics *figures = &group->statistics;
      const gint64 durations[] = { figures->sum, figures->p50, figures->p95, figures->max };

      begin_row (self, group->longest);
      ember_sheet_add_cell (
          self, is_by_stack
                    ? (EmberSheetCell){ dup_culprit (trace, group->longest),
                                        g_strdup (_ (ember_span_kinds[group->longest->kind].label)) }
                    : (EmberSheetCell){ g_strdup (ember_trace_get_string (trace, group->longest->group)) });
      ember_sheet_add_text (self, ember_format_count (figures->count));
      for (gsize column = 0; column < G_N_ELEMENTS (durations); column++)
        ember_sheet_add_text (self,
                              figures->max > 0 ? ember_format_duration (durations[column]) : g_strdup ("–"));
    }
  self->n_left_out = groups->len - self->rows->len;
}

EmberSheet *
ember_sheet_of_events (EmberScene *scene, const EmberPictureOptions *options, guint limit)
{
  const EmberReview *review = scene->review;
  g_autoptr (GPtrArray) spans =
      ember_spans_list (review->trace, &review->query, options->span_kinds, EMBER_SPANS_OVERLAPPING);
  EmberSheet *self = ember_sheet_new ();

  ember_sheet_add_column (self, _ ("Event"), FALSE);
  if (options->event_grouping == EMBER_EVENTS_EACH)
    add_spans (self, review, spans, limit);
  else
    add_groups (self, review->trace, spans, options->event_grouping == EMBER_EVENTS_BY_STACK, limit);
  return self;
}
