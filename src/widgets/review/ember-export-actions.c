#include "ember-export-actions.h"

#include <glib/gi18n.h>

#include "ember-bundle.h"
#include "ember-exhibit-job.h"
#include "ember-export.h"
#include "ember-picture-dialog.h"
#include "ember-saving.h"
#include "ember-tab.h"
#include "ember-view-state.h"

static const char *const format_names[] = { EMBER_EXPORT_FORMAT_NAMES };

typedef struct
{
  EmberReview *review;
  EmberExportOptions options;
} Export;

static void
export_free (gpointer export)
{
  ember_review_unref (((Export *) export)->review);
  g_free (export);
}

/* Returns: EMBER_N_EXPORT_FORMATS if @kind is no other profiler's. */
static EmberExportFormat
find_format (const char *kind)
{
  EmberExportFormat format = 0;

  while (format < EMBER_N_EXPORT_FORMATS && !g_str_equal (kind, format_names[format]))
    format++;
  return format;
}

char *
ember_pane_suggest_name (gpointer pane, const char *suffix)
{
  g_autofree char *name = ember_file_dup_title (ember_document_get_file (ember_pane_get_document (pane)));
  char *dot;

  if (g_str_has_suffix (name, ".zst") || g_str_has_suffix (name, ".gz"))
    *strrchr (name, '.') = '\0';
  dot = strrchr (name, '.');
  if (dot != NULL && dot != name)
    *dot = '\0';
  return g_strconcat (name, suffix, NULL);
}

static void
on_export (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  const char *kind = g_variant_get_string (parameter, NULL);
  gboolean is_report = g_str_equal (kind, "report");
  EmberExportFormat format = find_format (kind);
  g_autofree char *name =
      ember_pane_suggest_name (pane, format < EMBER_N_EXPORT_FORMATS ? ember_export_format_get_suffix (format)
                                     : is_report                     ? ".md"
                                     : g_str_equal (kind, "ember")   ? "-review.ember"
                                                                     : "-copy.nettrace");
  g_autoptr (GError) error = NULL;

  if (format < EMBER_N_EXPORT_FORMATS &&
      !ember_export_check (ember_pane_get_trace (pane),
                           ember_selection_get_query (ember_pane_get_selection (pane)), format, &error))
    ember_show_problem (pane, _ ("Could Not Export"), error->message);
  else
    ember_choose_destination (pane, "trace.export-to", kind, name,
                              is_report ? EMBER_PRIVACY_REDACTED : EMBER_PRIVACY_KEPT);
}

static gboolean
save_bundle (gpointer data, GFile *destination, GCancellable *cancellable, GError **error)
{
  const Export *export = data;

  return ember_bundle_save (export->review, export->options.redacts, destination, cancellable, error);
}

static gboolean
save_nettrace (gpointer data, GFile *destination, GCancellable *cancellable, GError **error)
{
  const Export *export = data;

  return ember_nettrace_save (export->review->file, export->options.redacts, destination, cancellable, error);
}

static gboolean
save_profile (gpointer data, GFile *destination, GCancellable *cancellable, GError **error)
{
  const Export *export = data;

  return ember_export (export->review->trace, &export->review->query, export->options, destination,
                       cancellable, error);
}

static void
save_report (gpointer pane, GFile *destination, gboolean redacts)
{
  EmberExhibitJob *job = ember_exhibit_job_new_for_pane (pane);

  job->options.shows_private = !redacts;
  ember_save (pane, destination, ember_exhibit_job_save_report, job, (GDestroyNotify) ember_exhibit_job_free);
}

static void
on_export_to (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  Export export = { 0 };
  const char *kind;
  g_autoptr (GFile) destination = ember_destination_parse (parameter, &kind, &export.options.redacts);

  if (g_str_equal (kind, "report"))
    {
      save_report (pane, destination, export.options.redacts);
      return;
    }
  export.review = ember_pane_dup_review (pane);
  export.options.format = find_format (kind);
  ember_save (pane, destination,
              export.options.format < EMBER_N_EXPORT_FORMATS ? save_profile
              : g_str_equal (kind, "nettrace")               ? save_nettrace
                                                             : save_bundle,
              g_memdup2 (&export, sizeof export), export_free);
}

static void
on_picture (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  ember_picture_dialog_present (pane);
}

static void
on_copy_picture (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  ember_exhibit_job_copy_picture (ember_exhibit_job_new_for_pane (pane),
                                  GTK_WIDGET (gtk_widget_get_root (pane)));
}

void
ember_add_export_actions (EmberPane *view)
{
  static const GActionEntry entries[] = { { "export", on_export, "s" },
                                          { "export-to", on_export_to, "(ssb)" },
                                          { "picture", on_picture },
                                          { "copy-picture", on_copy_picture } };

  ember_pane_add_actions (view, entries, G_N_ELEMENTS (entries));
}
