#include "compare/ember-baseline.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-error.h"
#include "ember-query-terms.h"

static const char *const per_names[] = { NULL, "none", "second", "share", "request", "operation" };

static gboolean
parse_count (const char *text, double *count)
{
  char *end;

  *count = g_ascii_strtod (text, &end);
  return *end == '\0' && *count > 0 && isfinite (*count);
}

gboolean
ember_basis_parse (const char *text, EmberBasis *basis, GError **error)
{
  g_auto (GStrv) counts = g_strsplit (text, ":", -1);

  for (basis->per = EMBER_PER_NONE; basis->per < EMBER_PER_OPERATION; basis->per++)
    if (g_ascii_strcasecmp (text, per_names[basis->per]) == 0)
      return TRUE;
  if (g_strv_length (counts) == 2 && parse_count (counts[0], &basis->operations[EMBER_BASELINE]) &&
      parse_count (counts[1], &basis->operations[EMBER_CURRENT]))
    return TRUE;
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("The basis cannot be “%s”. It is request, second, share, none, or the operations in each "
                  "side’s run, such as 100:250."),
               text);
  return FALSE;
}

const char *
ember_per_get_name (EmberPer per)
{
  return per_names[per];
}

gboolean
ember_baseline_check_terms (const char *text, GError **error)
{
  g_autoptr (GPtrArray) terms = ember_terms_parse (text, error);

  for (guint i = 0; terms != NULL && i < terms->len; i++)
    {
      const EmberTerm *term = g_ptr_array_index (terms, i);

      if (term->subject != EMBER_SUBJECT_TIME && term->subject != EMBER_SUBJECT_THREAD)
        {
          g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                       _ ("“%s”: A baseline has its own time: and thread:. Other terms apply to both sides."),
                       term->text);
          return FALSE;
        }
    }
  return terms != NULL;
}

EmberBaseline *
ember_baseline_new (GPtrArray *runs, GPtrArray *files, const char *terms, EmberBasis basis)
{
  EmberBaseline baseline = { g_ptr_array_ref (runs), g_ptr_array_ref (files), g_strdup (terms), basis };

  return g_atomic_rc_box_dup (sizeof baseline, &baseline);
}

EmberBaseline *
ember_baseline_ref (EmberBaseline *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
baseline_clear (gpointer data)
{
  EmberBaseline *self = data;

  g_ptr_array_unref (self->runs);
  g_ptr_array_unref (self->files);
  g_free (self->terms);
}

void
ember_baseline_unref (EmberBaseline *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, baseline_clear);
}

char *
ember_baseline_dup_label (const EmberBaseline *self)
{
  g_autofree char *base_name = g_file_get_basename (g_ptr_array_index (self->files, 0));
  g_autofree char *name = g_filename_display_name (base_name);
  GString *label = g_string_new (name);
  guint n_more = self->runs->len - 1;

  if (n_more > 0)
    /* Translators: this follows a file's name. */
    g_string_append_printf (label, ngettext (" and %u more run", " and %u more runs", n_more), n_more);
  if (self->terms[0] != '\0')
    g_string_append_printf (label, " (%s)", self->terms);
  return g_string_free (label, FALSE);
}

/* Ids differ between runs, but names such as "Pool worker" do not. */
static GBytes *
translate_threads (const EmberQuery *query, const EmberIndex *source, const EmberIndex *target)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  guint8 *mask;

  if (source == target)
    return g_bytes_ref (query->threads);
  for (guint32 id = 0; id < source->threads->len; id++)
    if (ember_query_has_thread (query, id))
      g_hash_table_add (names, (gpointer) ember_index_thread (source, id)->name);
  mask = g_malloc (target->threads->len);
  for (guint32 id = 0; id < target->threads->len; id++)
    mask[id] = g_hash_table_contains (names, ember_index_thread (target, id)->name);
  return g_bytes_new_take (mask, target->threads->len);
}

/* Returns: an id that no sample has, if @target lacks the type. */
static guint32
translate_object_type (guint32 type, const EmberIndex *source, const EmberIndex *target)
{
  for (guint32 id = 0; id < target->object_types->len; id++)
    if (g_str_equal (ember_index_object_type (target, id)->name,
                     ember_index_object_type (source, type)->name))
      return id;
  return G_MAXUINT32;
}

gboolean
ember_query_translate (const EmberQuery *query,
                       const EmberTrace *source,
                       const EmberTrace *target,
                       const char *terms,
                       EmberQuery *result,
                       GError **error)
{
  *result =
      (EmberQuery){ ember_trace_get_metric_name (source, query), EMBER_WHOLE_RANGE, .shape = query->shape };
  if (query->object_type != 0)
    result->object_type = translate_object_type (query->object_type, source->index, target->index);
  if (query->filter != NULL)
    result->filter = ember_filter_new (target->index, query->filter->terms, query->filter->switched_off);
  if (!ember_query_add_terms (result, target, terms, error))
    return FALSE;
  if (query->threads != NULL && result->threads == NULL)
    result->threads = translate_threads (query, source->index, target->index);
  return TRUE;
}
