#include "cli-note.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-hot-spots.h"
#include "ember-query-terms.h"
#include "ember-viewpoint.h"

typedef struct
{
  const char *wanted;
  int fit;
  const char *key;
  const char *name;
  const char *label;
} Search;

static gboolean
is_last_part (const char *whole, const char *part)
{
  gsize start = strlen (whole) - strlen (part);

  return g_str_has_suffix (whole, part) && (start == 0 || strchr (".+: ", whole[start - 1]) != NULL);
}

/* A whole name beats its last parts, and those beat any other part. Among equals, the first wins. */
static void
consider (Search *self, const char *key, const char *name, const char *label)
{
  int fit = g_str_equal (name, self->wanted) ? 3
            : is_last_part (name, self->wanted) || is_last_part (label, self->wanted)
                ? 2
                : strcasestr (name, self->wanted) != NULL || strcasestr (label, self->wanted) != NULL;

  if (fit > self->fit)
    *self = (Search){ self->wanted, fit, key, name, label };
}

static void
consider_trace (Search *self, const EmberTrace *trace)
{
  const EmberIndex *index = trace->index;

  for (guint i = 0; i < index->heaps->len; i++)
    {
      const EmberHeapSnapshot *snapshot = g_ptr_array_index (index->heaps, i);

      for (guint32 id = 1; id < snapshot->types->len; id++)
        consider (self, "heap-type", ember_heap_snapshot_type (snapshot, id)->symbol.name,
                  ember_heap_snapshot_type (snapshot, id)->symbol.label);
    }
  for (guint32 id = 1; id < index->functions->len; id++)
    consider (self, "method", ember_index_function (index, id)->name,
              ember_index_function (index, id)->label);
  for (guint32 id = 1; id < index->object_types->len; id++)
    consider (self, "heap-type", ember_index_object_type (index, id)->name,
              ember_index_object_type (index, id)->label);
}

/* Returns: (transfer floating) (nullable) */
static GVariant *
find_name (const EmberReview *review, const char *wanted)
{
  g_autoptr (EmberProfile) profile = ember_profile_new (review->trace, &review->query);
  g_autoptr (GArray) methods = ember_hot_spots_of_symbols (profile, EMBER_SORT_TOTAL);
  Search search = { wanted };

  for (guint i = 0; i < methods->len; i++)
    consider (&search, "method", g_array_index (methods, EmberHotSpot, i).name,
              g_array_index (methods, EmberHotSpot, i).label);
  consider_trace (&search, review->trace);
  if (review->baseline != NULL)
    consider_trace (&search, ember_baseline_get_trace (review->baseline));
  return search.fit > 0
             ? g_variant_new_parsed ("{%s: <%s>, 'label': <%s>}", search.key, search.name, search.label)
             : NULL;
}

static GVariant *
find_subject (const EmberReview *review, const char *subject, GError **error)
{
  g_auto (EmberQuery) query = EMBER_QUERY_INIT;
  GVariant *viewpoint;

  if (g_str_has_prefix (subject, "time:"))
    return ember_query_add_terms (&query, review->trace, subject, error)
               ? g_variant_new_parsed ("{'range': <(%x, %x)>}", query.range.from, query.range.to)
               : NULL;
  viewpoint = find_name (review, subject);
  if (viewpoint == NULL)
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                 _ ("--note: the trace has no method or type “%s”. The commands “top” and “heap” list them."),
                 subject);
  return viewpoint;
}

gboolean
cli_review_add_note (EmberReview *review, const char *argument, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (argument, -1);
  char *text = strchr (valid, '=');
  GVariant *viewpoint;

  /* The last of them, as in "operator===text". */
  while (text != NULL && text[1] == '=')
    text++;
  if (text == NULL || text == valid || text[1] == '\0')
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("%s cannot be “%s”. It takes: %s"), "--note",
                   valid, _ ("METHOD=TEXT"));
      return FALSE;
    }
  *text++ = '\0';
  viewpoint = find_subject (review, g_strstrip (valid), error);
  if (viewpoint != NULL)
    g_ptr_array_add (review->notes, ember_note_new (NULL, g_strstrip (text), viewpoint));
  return viewpoint != NULL;
}
