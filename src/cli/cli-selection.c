#include "cli-selection.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-filter-sets.h"
#include "ember-query-terms.h"
#include "ember-vocabulary.h"

GOptionGroup *
cli_selection_options_new (CliSelection *self)
{
  GOptionGroup *group = g_option_group_new ("selection", _ ("Selection Options:"),
                                            _ ("Show the options that choose what is counted"), NULL, NULL);
  const GOptionEntry entries[] = {
    { "metric", 0, 0, G_OPTION_ARG_STRING, &self->metric,
      N_ ("What to weigh: active, wall, alloc, lock, wait or exceptions"), N_ ("METRIC") },
    { "filter", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->filters,
      N_ ("Keep, drop or fold stacks, such as “ns:Shop fold:System.Linq”; repeatable"), N_ ("TERMS") },
    { "filter-set", 0, 0, G_OPTION_ARG_STRING, &self->filter_set,
      N_ ("Apply a filter set that was saved in the window"), N_ ("NAME") },
    { "from", 0, 0, G_OPTION_ARG_STRING, &self->from, N_ ("Begin at this time, such as 250ms, 1.5s or 2m"),
      N_ ("TIME") },
    { "to", 0, 0, G_OPTION_ARG_STRING, &self->to, N_ ("End just before this time"), N_ ("TIME") },
    { "thread", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->threads,
      N_ ("Only this thread, by id or part of its name; repeatable"), N_ ("THREAD") },
    { "object-type", 0, 0, G_OPTION_ARG_STRING, &self->object_type,
      N_ ("Only allocations or exceptions of this type"), N_ ("TYPE") },
    { "mine", 0, 0, G_OPTION_ARG_NONE, &self->is_mine,
      N_ ("Only your own methods, each charged with the foreign code that it calls") },
    { "fold-foreign", 0, 0, G_OPTION_ARG_NONE, &self->folds_foreign,
      N_ ("Make each run of foreign frames one, as My Code does in the window") },
    { "collapse-recursion", 0, 0, G_OPTION_ARG_NONE, &self->collapses_recursion,
      N_ ("Make a method that calls itself one frame") },
    { "raw", 0, 0, G_OPTION_ARG_NONE, &self->is_raw, N_ ("Keep stacks as they were recorded") },
    { NULL },
  };

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_add_entries (group, entries);
  return group;
}

static gboolean
parse_time (const char *option, const char *text, gint64 *time, GError **error)
{
  if (text == NULL || ember_parse_time (text, time))
    return TRUE;
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("%s cannot be “%s”. It takes a time such as 250ms, 1.5s or 2m."), option, text);
  return FALSE;
}

gboolean
cli_selection_check (CliSelection *self, GError **error)
{
  for (char **text = self->filters; text != NULL && *text != NULL; text++)
    {
      g_autoptr (GPtrArray) terms = ember_terms_parse (*text, error);

      if (terms == NULL)
        return FALSE;
    }

  self->range = EMBER_WHOLE_RANGE;
  if (!parse_time ("--from", self->from, &self->range.from, error) ||
      !parse_time ("--to", self->to, &self->range.to, error))
    return FALSE;
  if (self->range.from > self->range.to)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("--from is later than --to"));
      return FALSE;
    }

  /* A wait that began before the trace did belongs to the range that begins with the trace. */
  if (self->range.from == 0 && self->range.to > 0)
    self->range.from = EMBER_OPEN_START;
  return TRUE;
}

static gboolean
choose_threads (const char *wanted, const EmberIndex *index, EmberQuery *query, GError **error)
{
  gboolean has_found = FALSE;

  for (guint32 id = 1; id < index->threads->len; id++)
    {
      const EmberThread *thread = ember_index_thread (index, id);
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, thread->system_id);

      if (g_str_equal (wanted, number) || (wanted[0] != '\0' && strcasestr (thread->name, wanted) != NULL))
        {
          ember_query_choose_thread (query, index->threads->len, id, TRUE);
          has_found = TRUE;
        }
    }
  if (!has_found)
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                 _ ("The trace has no thread “%s”. The command “info” lists its threads."), wanted);
  return has_found;
}

static gboolean
choose_object_type (const char *wanted, const EmberTrace *trace, EmberQuery *query, GError **error)
{
  const EmberSeries *series = ember_trace_find_metric (trace, ember_trace_get_metric_name (trace, query));

  for (guint32 id = 1; series != NULL && series->has_object_types && id < trace->index->object_types->len;
       id++)
    if (g_str_equal (ember_index_object_type (trace->index, id)->name, wanted))
      {
        query->object_type = id;
        return TRUE;
      }
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("This metric has no type “%s”. Use --metric alloc or exceptions; “top --by object-type” "
                  "lists their types."),
               wanted);
  return FALSE;
}

static gboolean
add_filter_set (const char *name, const EmberTrace *trace, EmberQuery *query, GError **error)
{
  g_autofree char *terms = ember_filter_set_load (name, error);

  return terms != NULL && ember_query_add_terms (query, trace, terms, error);
}

gboolean
cli_selection_make_query (const CliSelection *self,
                          const EmberTrace *trace,
                          EmberQuery *query,
                          GError **error)
{
  *query = (EmberQuery){ g_intern_string (self->metric), self->range };
  query->shape.frames = self->is_mine         ? EMBER_FRAMES_MINE
                        : self->folds_foreign ? EMBER_FRAMES_FOLDED
                                              : EMBER_FRAMES_ALL;
  query->shape.is_raw = self->is_raw;
  query->shape.collapses_recursion = self->collapses_recursion;

  if (self->metric != NULL && ember_trace_find_metric (trace, self->metric) == NULL &&
      ember_metric_describe (self->metric).advice == NULL)
    {
      g_autoptr (GString) names = g_string_new ("cpu, active, wall, alloc, lock, wait, exceptions");

      for (guint i = 0; i < trace->metrics->len; i++)
        {
          const EmberSeries *series = g_ptr_array_index (trace->metrics, i);

          if (ember_metric_describe (series->name).advice == NULL)
            g_string_append_printf (names, ", %s", series->name);
        }
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("%s cannot be “%s”. It takes: %s"), "--metric",
                   self->metric, names->str);
      return FALSE;
    }
  if (trace->index->facts.is_untimed && !ember_range_is_whole (query->range))
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("This file has no timestamps, so no range of time can be chosen"));
      return FALSE;
    }
  for (char **list = self->threads; list != NULL && *list != NULL; list++)
    {
      g_auto (GStrv) threads = g_strsplit (*list, ",", -1);

      for (char **thread = threads; *thread != NULL; thread++)
        if (!choose_threads (*thread, trace->index, query, error))
          return FALSE;
    }
  for (char **text = self->filters; text != NULL && *text != NULL; text++)
    if (!ember_query_add_terms (query, trace, *text, error))
      return FALSE;
  if (self->filter_set != NULL && !add_filter_set (self->filter_set, trace, query, error))
    return FALSE;
  return self->object_type == NULL || choose_object_type (self->object_type, trace, query, error);
}

void
cli_selection_clear (CliSelection *self)
{
  g_free (self->metric);
  g_free (self->from);
  g_free (self->to);
  g_strfreev (self->threads);
  g_strfreev (self->filters);
  g_free (self->filter_set);
  g_free (self->object_type);
}
