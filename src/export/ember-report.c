#include "ember-report.h"

#include <glib/gi18n.h>

#include "compare/ember-scoreboard.h"
#include "ember-overview.h"
#include "ember-picture.h"
#include "ember-sheet-text.h"
#include "ember-viewpoint.h"
#include "heap/ember-retention-words.h"
#include "picture/ember-caption.h"
#include "picture/ember-scene-sheets.h"

#define TOP_ROWS 10
#define TREE_ROWS 30

typedef struct
{
  EmberScene *scene;
  const EmberPictureOptions *options;
  GCancellable *cancellable;
  GString *text;
  GFile *destination; /* NULL where there are no pictures */
} Report;

/* @text is nullable. */
static void
add_line (const Report *self, const char *before, const char *text, const char *after)
{
  if (text == NULL || text[0] == '\0')
    return;
  ember_markdown_append (g_string_append (self->text, before), text);
  g_string_append (self->text, after);
}

static void
add_heading (const Report *self, const char *heading)
{
  add_line (self, self->destination != NULL ? "\n## " : "\n#### ", heading, "\n");
}

/* Takes over @sheet. @heading is nullable. */
static void
add_sheet (const Report *self, const char *heading, EmberSheet *sheet)
{
  g_autoptr (EmberSheet) owned = sheet;

  if (owned->rows->len == 0)
    return;
  add_heading (self, heading);
  ember_markdown_append_sheet (g_string_append_c (self->text, '\n'), owned);
}

static void
add_opening (const Report *self, EmberPictureView view)
{
  g_auto (EmberCaption) caption = ember_caption_new (self->scene, view);
  g_autofree char *name = ember_review_dup_name (self->scene->review);
  const char *title = self->options->title;

  add_line (self, self->destination != NULL ? "# " : "### ", title != NULL && title[0] != '\0' ? title : name,
            "\n");
  add_line (self, "\n", caption.selection, "\n");
  add_line (self, "\n", caption.baseline, "\n");
  add_line (self, "\n", caption.source, "\n");
  for (guint i = 0; i < caption.warnings->len; i++)
    {
      g_string_append_printf (self->text, "\n> **%s** ", _ ("Warning:"));
      add_line (self, "", g_ptr_array_index (caption.warnings, i), "\n");
    }
}

static void
add_notes (const Report *self)
{
  const EmberReview *review = self->scene->review;

  if (review->notes->len == 0 || self->options->hides_notes)
    return;
  add_heading (self, _ ("Notes"));
  g_string_append_c (self->text, '\n');
  for (guint i = 0; i < review->notes->len; i++)
    {
      const EmberNote *note = g_ptr_array_index (review->notes, i);
      g_autofree char *subject = ember_viewpoint_dup_subject (note->viewpoint, review->trace);

      g_string_append_printf (self->text, "%u. ", i + 1);
      add_line (self, "**", subject, "**: ");
      ember_markdown_append (self->text, note->text);
      g_string_append_c (self->text, '\n');
    }
}

static void
add_findings (const Report *self)
{
  const EmberDiagnosis *diagnosis = ember_scene_get_diagnosis (self->scene);
  g_autofree char *split = diagnosis->whole.total > 0 ? ember_time_split_dup_text (&diagnosis->whole) : NULL;

  add_heading (self, _ ("Findings"));
  add_line (self, "\n**", diagnosis->headline, "**\n");
  add_line (self, "\n", split, "\n");
  for (guint i = 0; i < diagnosis->findings->len; i++)
    {
      const EmberFinding *finding = g_ptr_array_index (diagnosis->findings, i);

      add_line (self, i == 0 ? "\n- **" : "- **", ember_finding_kind_get_label (finding->kind), "** ");
      add_line (self, "(", ember_severity_get_label (finding->severity), "): ");
      add_line (self, "", finding->summary, "");
      add_line (self, " ", finding->remedy, "");
      g_string_append_c (self->text, '\n');
    }
}

static void
add_scorecard (const Report *self)
{
  add_sheet (self, _ ("Scorecard"), ember_sheet_of_scorecard (self->scene));
  if (self->scene->comparison != NULL)
    {
      EmberScoreboard board = ember_scoreboard_compute (self->scene->comparison);
      g_autofree char *verdict = ember_scoreboard_dup_verdict (&board);

      add_line (self, "\n", verdict, "\n");
    }
}

static void
add_methods (const Report *self)
{
  if (self->scene->profile->series == NULL)
    return;
  add_sheet (self, _ ("Top Methods of My Code"), ember_sheet_of_methods (self->scene, TRUE, TOP_ROWS));
  add_sheet (self, _ ("Top Methods"), ember_sheet_of_methods (self->scene, FALSE, TOP_ROWS));
}

static gboolean
add_heap (const Report *self, GError **error)
{
  const EmberHeapTable *table = ember_scene_get_heap_table (self->scene, self->cancellable, error);
  const EmberRetention *retention =
      table != NULL
          ? ember_scene_get_retention (self->scene, self->options->heap_type, self->cancellable, error)
          : NULL;
  g_autofree char *sentence = retention != NULL ? ember_retention_dup_sentence (retention) : NULL;

  if (retention == NULL)
    return FALSE;
  add_sheet (self, _ ("Heap"), ember_sheet_of_heap_types (self->scene, table, TOP_ROWS));
  add_line (self, "\n", sentence, "\n");
  return TRUE;
}

static void
add_context (const Report *self)
{
  g_autoptr (GArray) lines = ember_overview_of_process (self->scene->review->trace);

  add_heading (self, _ ("Context"));
  g_string_append_c (self->text, '\n');
  for (guint i = 0; i < lines->len; i++)
    {
      add_line (self, "- ", g_array_index (lines, EmberOverviewLine, i).label, ": ");
      add_line (self, "", g_array_index (lines, EmberOverviewLine, i).value, "\n");
    }
  if (self->scene->is_private)
    add_line (self, "\n", _ ("Paths, URLs, SQL, messages, command lines and host names are left out."), "\n");
}

static void
add_table_of_view (const Report *self)
{
  EmberScene *scene = self->scene;
  const EmberPictureOptions *options = self->options;
  g_autoptr (EmberOutline) outline = NULL;

  if (options->view == EMBER_VIEW_SUMMARY)
    {
      add_findings (self);
      add_scorecard (self);
      add_methods (self);
    }
  else if (!ember_view_is_of_profile (options->view))
    add_sheet (self, NULL, ember_sheet_of_events (scene, options, TOP_ROWS));
  else if (!ember_view_suits (options->view, scene->review->trace, &scene->review->query))
    return;
  else if (options->view == EMBER_VIEW_TREE)
    add_sheet (self, NULL,
               ember_sheet_of_tree (scene, outline = ember_outline_new (scene->profile, options->is_inverted),
                                    TREE_ROWS));
  else
    add_sheet (self, NULL,
               options->view == EMBER_VIEW_OBJECT_TYPES ? ember_sheet_of_object_types (scene, TOP_ROWS)
                                                        : ember_sheet_of_methods (scene, FALSE, TOP_ROWS));
}

GBytes *
ember_report_describe_view (EmberScene *scene,
                            const EmberPictureOptions *options,
                            GCancellable *cancellable,
                            GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Report self = { scene, options, cancellable, text };

  add_opening (&self, options->view);
  if (!ember_view_is_of_heap (options->view))
    add_table_of_view (&self);
  else if (!add_heap (&self, error))
    return NULL;
  add_notes (&self);
  return g_string_free_to_bytes (g_steal_pointer (&text));
}

static gboolean
write_file (GFile *file, const char *content, gsize size, GCancellable *cancellable, GError **error)
{
  return g_file_replace_contents (file, content, size, NULL, FALSE, G_FILE_CREATE_NONE, NULL, cancellable,
                                  error);
}

/* "review.md" has "review-flame.png". */
static char *
name_picture (GFile *report, EmberPictureView view)
{
  g_autofree char *name = g_file_get_basename (report);
  char *extension = strrchr (name, '.');

  if (extension != NULL && extension != name)
    *extension = '\0';
  return g_strdup_printf ("%s-%s.png", name, ember_view_names[view]);
}

static gboolean
add_picture (const Report *self, EmberPictureView view, GError **error)
{
  g_auto (EmberPictureOptions) options = ember_picture_options_copy (self->options);
  g_autofree char *name = name_picture (self->destination, view);
  g_autofree char *link = g_uri_escape_string (name, NULL, FALSE);
  g_autoptr (GFile) folder = g_file_get_parent (self->destination);
  g_autoptr (GFile) file = g_file_get_child (folder, name);
  g_autoptr (GBytes) picture = NULL;

  g_free (options.title);
  options.title = g_strdup (ember_view_get_label (view));
  options.is_inverted = options.is_inverted && options.view == view;
  options.view = view;
  picture = ember_picture_render (self->scene, &options, self->cancellable, error);
  add_line (self, "\n![", options.title, "]");
  g_string_append_printf (self->text, "(%s)\n", link);
  return picture != NULL && write_file (file, g_bytes_get_data (picture, NULL), g_bytes_get_size (picture),
                                        self->cancellable, error);
}

static gboolean
has_objects (const EmberTrace *trace)
{
  const GPtrArray *heaps = trace->index->heaps;

  return heaps->len > 0 &&
         ((const EmberHeapSnapshot *) g_ptr_array_index (heaps, heaps->len - 1))->n_objects > 0;
}

gboolean
ember_report_write (EmberScene *scene,
                    const EmberPictureOptions *options,
                    GFile *destination,
                    GCancellable *cancellable,
                    GError **error)
{
  const EmberTrace *trace = scene->review->trace;
  g_autoptr (GString) text = g_string_new (NULL);
  Report self = { scene, options, cancellable, text, destination };
  gboolean is_heap_only = has_objects (trace) && ember_trace_is_only_heap (trace);

  if (scene->comparison_error != NULL && !has_objects (trace))
    {
      g_propagate_error (error, g_error_copy (scene->comparison_error));
      return FALSE;
    }
  add_opening (&self, is_heap_only ? EMBER_VIEW_RETENTION : EMBER_VIEW_SUMMARY);
  add_notes (&self);
  add_findings (&self);
  if (!is_heap_only)
    add_scorecard (&self);
  add_methods (&self);
  if (scene->profile->series != NULL && scene->comparison_error == NULL &&
      !add_picture (&self, EMBER_VIEW_FLAME, error))
    return FALSE;
  if (!is_heap_only && !trace->index->facts.is_untimed && !add_picture (&self, EMBER_VIEW_TIMELINE, error))
    return FALSE;
  if (has_objects (trace) && (!add_heap (&self, error) || !add_picture (&self, EMBER_VIEW_RETENTION, error)))
    return FALSE;
  add_context (&self);
  return write_file (destination, text->str, text->len, cancellable, error);
}
