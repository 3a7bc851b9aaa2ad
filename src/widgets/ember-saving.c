#include "ember-saving.h"

#include <glib/gi18n.h>

#include "ember-tab.h"
#include "ember-window.h"

#define CHOOSER_KEY "ember-destination-chooser"

typedef struct
{
  GFile *destination;
  EmberSaveFunc save;
  gpointer data;
  GDestroyNotify data_free;
  AdwToast *toast;
} Saving;

static void
on_response (GtkWidget *widget, int response)
{
  g_autoptr (GObject) chooser = g_object_steal_data (G_OBJECT (widget), CHOOSER_KEY);
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser)) : NULL;
  g_autofree char *uri = file != NULL ? g_file_get_uri (file) : NULL;

  if (uri != NULL)
    gtk_widget_activate_action (
        widget, g_object_get_data (chooser, "action"), "(ssb)", g_object_get_data (chooser, "kind"), uri,
        g_object_get_data (chooser, "asks") != NULL &&
            g_str_equal (gtk_file_chooser_get_choice (GTK_FILE_CHOOSER (chooser), "redact"), "true"));
}

void
ember_choose_destination (GtkWidget *widget,
                          const char *action,
                          const char *kind,
                          const char *suggested_name,
                          EmberPrivacy privacy)
{
  GtkFileChooser *chooser;

  if (g_object_get_data (G_OBJECT (widget), CHOOSER_KEY) != NULL)
    return;
  chooser = GTK_FILE_CHOOSER (gtk_file_chooser_native_new (
      _ ("Save As"), GTK_WINDOW (gtk_widget_get_root (widget)), GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL));
  g_object_set_data_full (G_OBJECT (widget), CHOOSER_KEY, chooser, g_object_unref);
  g_object_set_data_full (G_OBJECT (chooser), "action", g_strdup (action), g_free);
  g_object_set_data_full (G_OBJECT (chooser), "kind", g_strdup (kind), g_free);
  gtk_file_chooser_set_current_name (chooser, suggested_name);
  if (privacy != EMBER_PRIVACY_NOT_ASKED)
    {
      g_object_set_data (G_OBJECT (chooser), "asks", chooser);
      gtk_file_chooser_add_choice (chooser, "redact",
                                   _ ("Leave out paths, URLs, SQL, messages and host names"), NULL, NULL);
      gtk_file_chooser_set_choice (chooser, "redact", privacy == EMBER_PRIVACY_REDACTED ? "true" : "false");
    }
  g_signal_connect_swapped (chooser, "response", G_CALLBACK (on_response), widget);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

GFile *
ember_destination_parse (GVariant *parameter, const char **kind, gboolean *redacts)
{
  const char *uri;

  g_variant_get (parameter, "(&s&sb)", kind, &uri, redacts);
  return g_file_new_for_uri (uri);
}

static void
run_saving (GTask *task, gpointer window, gpointer user_data, GCancellable *cancellable)
{
  Saving *saving = user_data;
  GError *error = NULL;

  if (saving->save (saving->data, saving->destination, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
tell_outcome (GObject *window, GFile *destination, const GError *error)
{
  g_autofree char *name = ember_file_dup_title (destination);
  g_autofree char *text =
      g_strdup_printf (error == NULL ? _ ("Saved “%s”") : _ ("Could Not Save “%s”"), name);

  if (error == NULL)
    ember_show_toast (window, text);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ember_show_problem (window, text, error->message);
}

static void
on_saved (GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autofree Saving *saving = user_data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  if (gtk_widget_get_mapped (GTK_WIDGET (window)))
    {
      ember_window_dismiss_toast (EMBER_WINDOW (window), saving->toast);
      tell_outcome (window, saving->destination, error);
    }
  saving->data_free (saving->data);
  g_object_unref (saving->destination);
  g_object_unref (saving->toast);
  g_application_release (g_application_get_default ());
}

void
ember_save (GtkWidget *widget,
            GFile *destination,
            EmberSaveFunc save,
            gpointer data,
            GDestroyNotify data_free)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Saving *saving = g_new (Saving, 1);
  g_autoptr (GTask) task = g_task_new (ember_window_find (widget), cancellable, on_saved, saving);

  *saving = (Saving){ g_object_ref (destination), save, data, data_free, adw_toast_new (_ ("Saving…")) };
  adw_toast_set_timeout (saving->toast, 0);

  adw_toast_set_button_label (saving->toast, _ ("_Cancel"));
  g_signal_connect_object (saving->toast, "button-clicked", G_CALLBACK (g_cancellable_cancel), cancellable,
                           G_CONNECT_SWAPPED);
  ember_window_add_toast (ember_window_find (widget), g_object_ref (saving->toast));

  g_application_hold (g_application_get_default ());
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, saving, NULL);
  g_task_run_in_thread (task, run_saving);
}

gboolean
ember_write_bytes (gpointer bytes, GFile *destination, GCancellable *cancellable, GError **error)
{
  return g_file_replace_contents (destination, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), NULL,
                                  FALSE, G_FILE_CREATE_PRIVATE, NULL, cancellable, error);
}

void
ember_save_bytes (GtkWidget *widget, GFile *destination, GBytes *bytes)
{
  ember_save (widget, destination, ember_write_bytes, g_bytes_ref (bytes), (GDestroyNotify) g_bytes_unref);
}
