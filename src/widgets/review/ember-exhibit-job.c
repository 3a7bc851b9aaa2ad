#include "ember-exhibit-job.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-saving.h"
#include "ember-view-state.h"

EmberExhibitJob *
ember_exhibit_job_new (EmberExhibit *exhibit, const EmberPictureOptions *options)
{
  EmberExhibitJob *self = g_new (EmberExhibitJob, 1);

  *self = (EmberExhibitJob){ ember_exhibit_ref (exhibit), ember_picture_options_copy (options) };
  return self;
}

EmberExhibitJob *
ember_exhibit_job_new_for_pane (gpointer pane)
{
  g_autoptr (EmberReview) review = ember_pane_dup_review (pane);
  g_autoptr (EmberExhibit) exhibit = ember_exhibit_new (review);
  g_auto (EmberPictureOptions) options = ember_picture_options_new (review->trace, review->viewpoint);

  options.is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  return ember_exhibit_job_new (exhibit, &options);
}

void
ember_exhibit_job_free (EmberExhibitJob *self)
{
  ember_exhibit_unref (self->exhibit);
  ember_picture_options_clear (&self->options);
  g_free (self);
}

gboolean
ember_exhibit_job_save_picture (gpointer job, GFile *destination, GCancellable *cancellable, GError **error)
{
  EmberExhibitJob *self = job;
  g_autofree char *name = g_file_get_basename (destination);
  g_autoptr (GBytes) picture = NULL;

  if (!ember_picture_format_of_name (name, &self->options.format))
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("The name must end in .png, .svg or .pdf"));
      return FALSE;
    }
  picture = ember_exhibit_draw (self->exhibit, &self->options, cancellable, error);
  return picture != NULL && ember_write_bytes (picture, destination, cancellable, error);
}

gboolean
ember_exhibit_job_save_report (gpointer job, GFile *destination, GCancellable *cancellable, GError **error)
{
  EmberExhibitJob *self = job;

  return ember_exhibit_write_report (self->exhibit, &self->options, destination, cancellable, error);
}

static gboolean
is_picture (GTask *task)
{
  return g_task_get_source_tag (task) == ember_exhibit_job_copy_picture;
}

static void
make_content (GTask *task, gpointer window, gpointer job, GCancellable *cancellable)
{
  EmberExhibitJob *self = job;
  GError *error = NULL;
  GBytes *content = (is_picture (task) ? ember_exhibit_draw : ember_exhibit_describe) (
      self->exhibit, &self->options, NULL, &error);

  if (content != NULL)
    g_task_return_pointer (task, content, (GDestroyNotify) g_bytes_unref);
  else
    g_task_return_error (task, error);
}

static GdkContentProvider *
text_provider_new (GBytes *content)
{
  g_autofree char *text = g_strndup (g_bytes_get_data (content, NULL), g_bytes_get_size (content));

  return gdk_content_provider_new_typed (G_TYPE_STRING, text);
}

static void
on_content_made (GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) content = g_task_propagate_pointer (G_TASK (result), &error);
  g_autoptr (GdkContentProvider) provider = NULL;

  if (!gtk_widget_get_mapped (GTK_WIDGET (window)))
    return;
  if (content == NULL)
    {
      ember_show_problem (window, _ ("Could Not Copy"), error->message);
      return;
    }
  provider = is_picture (G_TASK (result)) ? gdk_content_provider_new_for_bytes ("image/png", content)
                                          : text_provider_new (content);
  gdk_clipboard_set_content (gtk_widget_get_clipboard (GTK_WIDGET (window)), provider);
  ember_show_toast (window, is_picture (G_TASK (result)) ? _ ("Picture copied") : _ ("Copied as Markdown"));
}

static void
copy (EmberExhibitJob *job, GtkWidget *window, gpointer tag)
{
  g_autoptr (GTask) task = g_task_new (window, NULL, on_content_made, NULL);

  (g_task_set_source_tag) (task, tag);
  g_task_set_task_data (task, job, (GDestroyNotify) ember_exhibit_job_free);
  g_task_run_in_thread (task, make_content);
}

void
ember_exhibit_job_copy_picture (EmberExhibitJob *job, GtkWidget *window)
{
  copy (job, window, ember_exhibit_job_copy_picture);
}

void
ember_exhibit_job_copy_markdown (EmberExhibitJob *job, GtkWidget *window)
{
  copy (job, window, ember_exhibit_job_copy_markdown);
}
