#include "ember-query-terms.h"

#include <glib/gi18n.h>

#include "ember-error.h"

static void
narrow_range (EmberQuery *query, EmberRange range)
{
  /* A wait that began before the trace did belongs to the range that begins with the trace. */
  if (range.from != 0 || range.to == 0)
    query->range.from = MAX (query->range.from, range.from);
  query->range.to = MAX (MIN (query->range.to, range.to), query->range.from);
}

static gboolean
narrow_threads (EmberQuery *query, const EmberIndex *index, const EmberTerm *term, GError **error)
{
  g_autofree guint8 *mask = g_malloc0 (index->threads->len);
  gboolean has_found = FALSE;

  for (guint32 id = 0; id < index->threads->len; id++)
    {
      const EmberThread *thread = ember_index_thread (index, id);
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, thread->system_id);
      gboolean matches =
          id != 0 &&
          ember_term_matches_name (term, (const char *[]){ number, thread->is_main ? "main" : NULL, NULL },
                                   thread->name);

      has_found |= matches;
      mask[id] = ember_query_has_thread (query, id) && matches != (term->action == EMBER_TERM_DROP);
    }
  if (!has_found)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                   _ ("“%s”: The trace has no thread with that id, or with that in its name."), term->text);
      return FALSE;
    }
  g_clear_pointer (&query->threads, g_bytes_unref);
  query->threads = g_bytes_new_take (g_steal_pointer (&mask), index->threads->len);
  return TRUE;
}

static gboolean
is_same_term (gconstpointer a, gconstpointer b)
{
  return g_str_equal (((const EmberTerm *) a)->text, ((const EmberTerm *) b)->text);
}

/* A term that is there already is switched on. */
static gboolean
narrow_filter (EmberQuery *query, const EmberIndex *index, EmberTerm *term, GError **error)
{
  g_autoptr (GPtrArray) terms = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_term_unref);
  guint32 switched_off = query->filter != NULL ? query->filter->switched_off : 0;
  guint position;

  for (guint i = 0; query->filter != NULL && i < query->filter->terms->len; i++)
    g_ptr_array_add (terms, ember_term_ref (g_ptr_array_index (query->filter->terms, i)));
  if (g_ptr_array_find_with_equal_func (terms, term, is_same_term, &position))
    switched_off &= ~(1u << position);
  else
    g_ptr_array_add (terms, ember_term_ref (term));

  if (terms->len > EMBER_TERM_LIMIT)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                   _ ("A filter has at most %d terms. Commas join several names into one."),
                   EMBER_TERM_LIMIT);
      return FALSE;
    }
  ember_filter_unref (query->filter);
  query->filter = ember_filter_new (index, terms, switched_off);
  return TRUE;
}

static gboolean
add_term (EmberQuery *query, const EmberIndex *index, EmberTerm *term, GError **error)
{
  if (term->subject == EMBER_SUBJECT_THREAD)
    return narrow_threads (query, index, term, error);
  if (term->subject != EMBER_SUBJECT_TIME)
    return narrow_filter (query, index, term, error);
  if (index->facts.is_untimed)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("“%s”: This file has no timestamps."),
                   term->text);
      return FALSE;
    }
  narrow_range (query, term->range);
  return TRUE;
}

gboolean
ember_query_add_terms (EmberQuery *query, const EmberTrace *trace, const char *text, GError **error)
{
  g_autoptr (GPtrArray) terms = ember_terms_parse (text, error);
  g_auto (EmberQuery) narrowed = ember_query_copy (query);

  if (terms == NULL)
    return FALSE;
  for (guint i = 0; i < terms->len; i++)
    if (!add_term (&narrowed, trace->index, g_ptr_array_index (terms, i), error))
      return FALSE;
  ember_query_clear (query);
  *query = ember_query_copy (&narrowed);
  return TRUE;
}

/* To the nanosecond, so that it reads back as the same range. */
static void
append_time (GString *text, gint64 time)
{
  if (time < 0 || time == EMBER_OPEN_END)
    return;
  g_string_append_printf (text, "%" G_GINT64_FORMAT ".%09d", time / EMBER_SECOND,
                          (int) (time % EMBER_SECOND));
  while (g_str_has_suffix (text->str, "0") && !g_str_has_suffix (text->str, ".0"))
    g_string_truncate (text, text->len - 1);
  g_string_append_c (text, 's');
}

static void
append_threads (GString *text, const EmberIndex *index, const EmberQuery *query)
{
  const char *separator = " thread:";

  for (guint32 id = 1; id < index->threads->len; id++)
    if (ember_query_has_thread (query, id))
      {
        g_string_append_printf (text, "%s%" G_GINT64_FORMAT, separator,
                                ember_index_thread (index, id)->system_id);
        separator = ",";
      }
}

char *
ember_query_dup_terms (const EmberTrace *trace, const EmberQuery *query)
{
  g_autofree char *filter = ember_filter_dup_text (query->filter, FALSE);
  GString *text = g_string_new (filter);

  if (!ember_range_is_whole (query->range))
    {
      append_time (g_string_append (text, " time:"), query->range.from);
      append_time (g_string_append (text, ".."), query->range.to);
    }
  if (query->threads != NULL)
    append_threads (text, trace->index, query);
  return g_strchug (g_string_free (text, FALSE));
}

/* Takes over @filter. */
static gint64
weigh_with (const EmberProfile *profile, EmberFilter *filter)
{
  g_autoptr (EmberFilter) owned = filter;
  g_autofree EmberCost *costs = g_new0 (EmberCost, profile->trace->index->threads->len);
  EmberQuery query = profile->query;
  gint64 weight = 0;

  query.filter = owned;
  if (profile->series != NULL)
    ember_tally (profile->series, &query, NULL, profile->series->thread, costs);
  for (guint32 thread = 0; thread < profile->trace->index->threads->len; thread++)
    weight += costs[thread].weight;
  return weight;
}

gint64
ember_profile_weigh_term (const EmberProfile *profile, guint term)
{
  const EmberFilter *filter = profile->query.filter;

  if (!ember_filter_is_on (filter, term))
    return 0;
  return weigh_with (profile, ember_filter_toggle (filter, term)) - profile->total[0].weight;
}

/* Returns: (transfer full) (nullable) */
static char *
blame_scope (const EmberProfile *profile)
{
  EmberQuery scope = { .range = profile->query.range, .threads = profile->query.threads };
  g_autofree char *terms = ember_query_dup_terms (profile->trace, &scope);

  /* Translators: %s is one or more filter terms. */
  return terms[0] != '\0' ? g_strdup_printf (_ ("“%s” leaves nothing."), terms) : NULL;
}

char *
ember_profile_blame_emptiness (const EmberProfile *profile)
{
  const EmberFilter *filter = profile->query.filter;
  g_autofree char *all = ember_filter_dup_text (filter, FALSE);

  if (profile->total[0].weight > 0 || profile->series == NULL || profile->series->sum == 0)
    return NULL;
  if (weigh_with (profile, NULL) == 0)
    return blame_scope (profile);
  for (guint i = 0; i < ember_filter_count (filter); i++)
    if (ember_filter_is_on (filter, i) &&
        weigh_with (profile, ember_filter_new (profile->trace->index, filter->terms, ~(1u << i))) == 0)
      return g_strdup_printf (_ ("“%s” leaves nothing."),
                              ((const EmberTerm *) g_ptr_array_index (filter->terms, i))->text);
  /* Translators: %s is several filter terms. */
  return g_strdup_printf (_ ("No stack passes all of “%s”, though each term leaves some."), all);
}
