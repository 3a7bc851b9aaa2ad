#include "picture/ember-caption.h"

#include <glib/gi18n.h>

#include "compare/ember-change-words.h"
#include "ember-format.h"
#include "ember-scrub.h"
#include "ember-vocabulary.h"
#include "ember-warnings.h"
#include "heap/ember-retention-words.h"

/* Takes over @text, which is nullable. */
static char *
screen (const EmberScene *scene, char *text)
{
  g_autofree char *original = text;

  return original != NULL && scene->is_private ? ember_scrub_paths (original) : g_steal_pointer (&original);
}

/* Takes over @part. */
static void
append_part (GString *text, char *part)
{
  if (part != NULL && part[0] != '\0')
    g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", part);
  g_free (part);
}

static char *
describe_total (const EmberScene *scene)
{
  const EmberProfile *profile = scene->profile;
  g_autofree char *total = ember_format_value (profile->unit, profile->total[0].weight);

  if (profile->series == NULL)
    return NULL;
  return g_strdup_printf (_ ("total %s"), total);
}

static char *
describe_range (const EmberReview *review)
{
  g_autofree char *duration = ember_format_duration (review->trace->index->facts.end);

  if (review->trace->index->facts.is_untimed || !ember_range_is_whole (review->query.range))
    return NULL;
  /* Translators: %s is a duration. */
  return g_strdup_printf (_ ("the whole trace (%s)"), duration);
}

/* A term about events may quote a command or a message. */
static char *
describe_query (const EmberScene *scene)
{
  const EmberQuery *query = &scene->review->query;
  g_autofree char *description = ember_query_dup_description (scene->review->trace, query);
  GString *text = g_string_new (description);

  for (guint i = 0; scene->is_private && i < ember_filter_count (query->filter); i++)
    {
      const EmberTerm *term = g_ptr_array_index (query->filter->terms, i);

      if (term->subject == EMBER_SUBJECT_EVENT &&
          !g_regex_match_simple ("^-?event:[a-z_,-]{1,24}$", term->text, 0, 0))
        g_string_replace (text, term->text, term->text[0] == '-' ? "-event:…" : "event:…", 0);
    }
  return g_string_free (text, FALSE);
}

static char *
describe_selection (EmberScene *scene, EmberPictureView view)
{
  const EmberHeapTable *heap =
      ember_view_is_of_heap (view) ? ember_scene_get_heap_table (scene, NULL, NULL) : NULL;
  GString *text = g_string_new (NULL);

  append_part (text, ember_review_dup_name (scene->review));
  if (heap != NULL)
    {
      append_part (text, g_strdup (_ ("Heap snapshot")));
      append_part (text, ember_heap_side_dup_summary (&heap->side, &heap->base));
      append_part (text, view == EMBER_VIEW_HEAP_TYPES
                             ? ember_filter_dup_text (scene->review->query.filter, FALSE)
                             : NULL);
    }
  else
    {
      append_part (text, describe_query (scene));
      append_part (text, describe_range (scene->review));
      append_part (text, describe_total (scene));
    }
  return g_string_free (text, FALSE);
}

static char *
describe_baseline (const EmberScene *scene, EmberPictureView view)
{
  g_autofree char *label = ember_baseline_dup_label (scene->review->baseline);
  /* Translators: %s is a file's name. */
  g_autofree char *name = g_strdup_printf (_ ("Baseline: %s."), label);
  g_autofree char *basis = NULL;
  g_autofree char *change = NULL;
  g_autofree char *total = NULL;
  EmberChange figures;

  if (view == EMBER_VIEW_EVENTS || view == EMBER_VIEW_DOMINATORS)
    return g_strjoin (" ", name, _ ("This view shows only the current run."), NULL);
  if (scene->comparison == NULL || ember_view_is_of_heap (view))
    return g_steal_pointer (&name);
  figures = ember_profile_judge (scene->profile, scene->profile->total[0], scene->profile->other_total[0]);
  change = ember_change_describe (scene->profile->unit, scene->profile->scales.per, &figures);
  basis = ember_comparison_dup_basis (scene->comparison);
  /* Translators: such as "Total: 2.1 ms → 3.4 ms (+1.3 ms, +62%).". */
  total = g_strdup_printf (_ ("Total: %s."), change);
  return g_strjoin (" ", name, basis, total, ember_change_get_caveat (&figures), NULL);
}

static void
add_warning (EmberCaption *self, const EmberScene *scene, char *warning)
{
  if (warning != NULL)
    g_ptr_array_add (self->warnings, screen (scene, warning));
}

static void
add_warnings_of (EmberCaption *self, const EmberScene *scene, const EmberTrace *trace)
{
  g_autoptr (GArray) warnings = ember_trace_list_warnings (trace);

  for (guint i = 0; i < warnings->len; i++)
    {
      const char *problem = g_array_index (warnings, EmberWarning, i).problem;

      add_warning (self, scene,
                   trace == scene->review->trace ? g_strdup (problem)
                                                 : g_strdup_printf (_ ("In the baseline: %s"), problem));
    }
}

static char *
describe_source (const EmberScene *scene, EmberPictureView view)
{
  const char *metric = scene->profile->query.metric;

  if (ember_view_is_of_heap (view))
    return g_strdup (_ ("Retained bytes are those that would be freed along with the objects."));
  if (!ember_view_is_of_profile (view))
    return NULL;
  return scene->profile->series != NULL ? g_strdup (ember_metric_describe (metric).description)
                                        : ember_metric_dup_absence (metric);
}

EmberCaption
ember_caption_new (EmberScene *scene, EmberPictureView view)
{
  const EmberBaseline *baseline = scene->review->baseline;
  EmberCaption self = { screen (scene, describe_selection (scene, view)),
                        baseline != NULL ? screen (scene, describe_baseline (scene, view)) : NULL,
                        describe_source (scene, view), g_ptr_array_new_with_free_func (g_free) };

  add_warnings_of (&self, scene, scene->review->trace);
  for (guint i = 0; baseline != NULL && i < baseline->runs->len; i++)
    if (g_ptr_array_index (baseline->runs, i) != scene->review->trace)
      add_warnings_of (&self, scene, g_ptr_array_index (baseline->runs, i));
  if (ember_view_is_of_profile (view) && scene->comparison != NULL)
    add_warning (&self, scene, ember_comparison_dup_imbalance (scene->comparison));
  if (ember_view_is_of_profile (view) && scene->comparison_error != NULL)
    add_warning (&self, scene, g_strdup (scene->comparison_error->message));
  return self;
}

void
ember_caption_clear (EmberCaption *self)
{
  g_free (self->selection);
  g_free (self->baseline);
  g_free (self->source);
  g_clear_pointer (&self->warnings, g_ptr_array_unref);
}
