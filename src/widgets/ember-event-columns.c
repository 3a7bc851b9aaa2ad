#include "ember-event-columns.h"

#include <glib/gi18n.h>

#include "ember-fields.h"
#include "ember-format.h"
#include "ember-scorecard.h"
#include "ember-vocabulary.h"

#define FIGURE_WIDTH 7

static const EmberColumn span_columns[] = {
  { N_ ("Event") },
  { N_ ("Start"), 9, EMBER_COLUMN_NUMBERS | EMBER_COLUMN_SORTABLE },
  { N_ ("Duration"), 10, EMBER_COLUMN_COSTS },
  { N_ ("Method") },
  { N_ ("Thread"), 17 },
  { NULL },
};

static const EmberColumn group_columns[] = {
  { N_ ("Event") },
  { N_ ("Count"), 6, EMBER_COLUMN_NUMBERS },
  { N_ ("Rate"), FIGURE_WIDTH, EMBER_COLUMN_NUMBERS },
  { N_ ("Sum"), FIGURE_WIDTH, EMBER_COLUMN_NUMBERS },
  { N_ ("p50"), FIGURE_WIDTH, EMBER_COLUMN_NUMBERS },
  { N_ ("p95"), FIGURE_WIDTH, EMBER_COLUMN_NUMBERS },
  { N_ ("p99"), FIGURE_WIDTH, EMBER_COLUMN_NUMBERS },
  { N_ ("Longest"), FIGURE_WIDTH, EMBER_COLUMN_NUMBERS },
  { N_ ("Errors"), 5, EMBER_COLUMN_NUMBERS },
  { NULL },
};

static const EmberColumn raw_columns[] = {
  { N_ ("Event"), 34 },
  { N_ ("Time"), 11, EMBER_COLUMN_NUMBERS },
  { N_ ("Thread"), 7, EMBER_COLUMN_NUMBERS },
  { N_ ("Fields") },
  { NULL },
};

static EmberCellContent
number (char *text)
{
  return (EmberCellContent){ text, .is_number = TRUE };
}

static EmberCellContent
time_cell (char *text, gint64 time, gboolean is_known)
{
  return is_known ? ember_cell_content_with_amount (number (text), EMBER_UNIT_TIME, (double) time)
                  : number (text);
}

static EmberCellContent
fill_culprit (const EmberTrace *trace, const EmberSpan *span)
{
  const EmberFunction *culprit = ember_trace_blame (trace, span->stack);

  return culprit != NULL
             ? (EmberCellContent){ g_strdup (culprit->label), .is_bold = culprit->owner == EMBER_OWNER_MINE }
             : (EmberCellContent){ 0 };
}

static EmberCellContent
fill_span (const EmberTrace *trace, const EmberSpan *span, guint column)
{
  switch (column)
    {
    case 0:
      return (EmberCellContent){ g_strdup (ember_trace_get_string (trace, span->name)),
                                 span->flags & EMBER_SPAN_FAILED ? g_strdup (_ ("failed")) : NULL,
                                 .span = span };
    case EMBER_START_COLUMN:
      return time_cell (ember_format_time (span->start, EMBER_MILLISECOND), span->start, TRUE);
    case EMBER_DURATION_COLUMN:
      return time_cell (ember_span_dup_duration (span), span->duration, ember_span_is_timed (span));
    case 3:
      return fill_culprit (trace, span);
    default:
      return (EmberCellContent){ ember_trace_dup_thread_label (trace, span->thread) };
    }
}

/* A group of one stack goes by the method to blame, with the kind of event after it. */
static EmberCellContent
fill_group_name (const EmberListing *listing, const EmberSpan *span)
{
  EmberCellContent content =
      listing->kind == EMBER_LISTING_BY_STACK ? fill_culprit (listing->trace, span) : (EmberCellContent){ 0 };

  if (listing->kind == EMBER_LISTING_BY_STACK)
    content.note = g_strdup (_ (ember_span_kinds[span->kind].label));
  else
    content.text = g_strdup (ember_trace_get_string (listing->trace, span->group));
  content.span = span;
  return content;
}

static EmberCellContent
fill_group (const EmberListing *listing, const EmberSpanGroup *group, guint column)
{
  const EmberSpanStatistics *figures = &group->statistics;
  const gint64 durations[] = { figures->sum, figures->p50, figures->p95, figures->p99, figures->max };

  switch (column)
    {
    case 0:
      return fill_group_name (listing, group->longest);
    case 1:
      return ember_cell_content_with_amount (number (ember_format_count (figures->count)), EMBER_UNIT_COUNT,
                                             figures->count);
    case 2:
      return number (ember_format_measure (ember_trace_rate (listing->trace, &listing->query, figures->count),
                                           "count/s"));
    case 8:
      return number (ember_span_kind_can_fail (group->longest->kind) ? ember_format_count (figures->n_failed)
                                                                     : g_strdup ("–"));
    default:
      return time_cell (figures->max > 0 ? ember_format_duration (durations[column - 3]) : g_strdup ("–"),
                        durations[column - 3], figures->max > 0);
    }
}

static EmberCellContent
fill_event (const EmberTrace *trace, const EmberRawEvent *event, guint column)
{
  switch (column)
    {
    case 0:
      return (EmberCellContent){ g_strdup (event->type->name), g_strdup (event->type->provider) };
    case 1:
      return time_cell (ember_format_time (event->time, EMBER_MICROSECOND), event->time, TRUE);
    case 2:
      return number (
          g_strdup_printf ("%" G_GINT64_FORMAT, ember_index_thread (trace->index, event->thread)->system_id));
    default:
      return (EmberCellContent){ ember_fields_to_text (event->fields) };
    }
}

const EmberColumn *
ember_listing_get_columns (const EmberListing *listing)
{
  return listing->events != NULL ? raw_columns : listing->groups != NULL ? group_columns : span_columns;
}

EmberCellContent
ember_listing_fill (const EmberListing *listing, guint row, guint column)
{
  if (listing->events != NULL)
    return fill_event (listing->trace, &g_array_index (listing->events, EmberRawEvent, row), column);
  if (listing->groups != NULL)
    return fill_group (listing, &g_array_index (listing->groups, EmberSpanGroup, row), column);
  return fill_span (listing->trace, g_ptr_array_index (listing->spans, row), column);
}

const EmberSpan *
ember_listing_get_span (const EmberListing *listing, guint row)
{
  if (listing->events != NULL)
    return NULL;
  return listing->groups != NULL ? g_array_index (listing->groups, EmberSpanGroup, row).longest
                                 : g_ptr_array_index (listing->spans, row);
}
