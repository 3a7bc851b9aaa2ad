#include "ember-record-bar.h"

#include <glib/gi18n.h>

#include "ember-window.h"
#include "recording/ember-host.h"
#include "recording/ember-recording.h"

struct _EmberRecordBar
{
  AdwBin parent_instance;
  GtkLabel *target;
  GtkLabel *status;
  GtkProgressBar *progress;
  GtkButton *stop_button;

  EmberRecording *recording; /* all of these are nullable */
  GFile *baseline;
  GFile *last_file;
  EmberRecipe *last_recipe;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (EmberRecordBar, ember_record_bar, ADW_TYPE_BIN)

EmberRecordBar *
ember_record_bar_find (gpointer widget)
{
  return EMBER_RECORD_BAR (ember_window_get_record_bar (ember_window_find (widget)));
}

static gboolean
is_naming (EmberRecordBar *self)
{
  return ember_recording_get_progress (self->recording).phase >= EMBER_PHASE_NAMING;
}

static void
show_progress (EmberRecordBar *self)
{
  EmberRecordProgress progress = ember_recording_get_progress (self->recording);
  g_autofree char *status = ember_recording_dup_status (self->recording);

  gtk_label_set_text (self->status, status);
  gtk_button_set_label (self->stop_button, is_naming (self) ? _ ("_Skip Names") : _ ("_Stop"));
  if (progress.phase == EMBER_PHASE_RECORDING)
    gtk_progress_bar_set_fraction (
        self->progress,
        MIN (1, (double) progress.elapsed / (double) ember_recording_get_recipe (self->recording)->duration));
  else
    gtk_progress_bar_pulse (self->progress);
}

static void
open_result (EmberRecordBar *self, const EmberRecordResult *result)
{
  if (self->baseline != NULL)
    ember_window_open_with_baseline (ember_window_find (self), result->file, self->baseline);
  else
    ember_window_open (ember_window_find (self), result->file);
  g_set_object (&self->last_file, result->file);
  g_clear_pointer (&self->last_recipe, ember_recipe_free);
  self->last_recipe = ember_recipe_copy (ember_recording_get_recipe (self->recording));
  /* What the trace lacks is on its Summary too. */
  if (result->warnings->len > 0)
    ember_show_toast (self, result->warnings->pdata[0]);
}

static void
on_finished (EmberRecordBar *self)
{
  const EmberRecordResult *result = ember_recording_get_result (self->recording);

  if (result->file != NULL)
    open_result (self, result);
  if (result->error != NULL && !g_error_matches (result->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ember_show_problem (self,
                        result->file != NULL ? _ ("The Recording Is Incomplete") : _ ("Could Not Record"),
                        result->error->message);
  g_clear_object (&self->recording);
  gtk_widget_hide (GTK_WIDGET (self));
  g_signal_emit (self, changed_signal, 0);
}

void
ember_record_bar_start (EmberRecordBar *self, const EmberRecipe *recipe, GFile *baseline)
{
  g_autofree char *name = ember_recipe_dup_name (recipe);
  EmberRecipe placed = *recipe;

  if (self->recording != NULL)
    {
      ember_show_toast (self, _ ("Stop the recording that is running first"));
      return;
    }
  placed.is_for_host = ember_is_sandboxed ();
  self->recording = ember_recording_start (&placed, NULL, FALSE);
  g_set_object (&self->baseline, baseline);
  g_signal_connect_swapped (self->recording, "progress", G_CALLBACK (show_progress), self);
  g_signal_connect_swapped (self->recording, "finished", G_CALLBACK (on_finished), self);

  /* Closing the window stops the recording, and the program stays until its file is whole. */
  g_application_hold (g_application_get_default ());
  g_signal_connect_swapped (self->recording, "finished", G_CALLBACK (g_application_release),
                            g_application_get_default ());
  gtk_label_set_text (self->target, name);
  show_progress (self);
  gtk_widget_show (GTK_WIDGET (self));
  g_signal_emit (self, changed_signal, 0);
}

static void
on_snapshot_confirmed (EmberRecordBar *self, const char *response, GObject *dialog)
{
  g_autoptr (EmberRecipe) recipe = ember_recipe_new ();

  recipe->is_snapshot = TRUE;
  ember_recipe_set_process (recipe, g_object_get_data (dialog, "process"));
  ember_record_bar_start (self, recipe, NULL);
}

void
ember_record_bar_confirm_snapshot (EmberRecordBar *self, EmberProcess *process)
{
  g_autofree char *heading = g_strdup_printf (_ ("Pause %s for a Snapshot?"), process->name);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (ember_window_find (self)), heading, ember_snapshot_get_warning ()));

  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "take", _ ("_Take Snapshot"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "take", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "take");
  g_object_set_data_full (G_OBJECT (dialog), "process", ember_process_ref (process),
                          (GDestroyNotify) ember_process_unref);
  g_signal_connect_object (dialog, "response::take", G_CALLBACK (on_snapshot_confirmed), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

GFile *
ember_record_bar_get_last_file (EmberRecordBar *self)
{
  return self->last_file;
}

const EmberRecipe *
ember_record_bar_get_last_recipe (EmberRecordBar *self)
{
  return self->last_recipe;
}

gboolean
ember_record_bar_is_active (EmberRecordBar *self)
{
  return self->recording != NULL;
}

void
ember_record_bar_stop (EmberRecordBar *self)
{
  if (self->recording != NULL)
    (is_naming (self) ? ember_recording_abandon : ember_recording_stop) (self->recording);
}

static void
ember_record_bar_dispose (GObject *object)
{
  EmberRecordBar *self = EMBER_RECORD_BAR (object);

  if (self->recording != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->recording, self);
      ember_recording_stop (self->recording);
    }
  g_clear_object (&self->recording);
  g_clear_object (&self->baseline);
  g_clear_object (&self->last_file);
  g_clear_pointer (&self->last_recipe, ember_recipe_free);
  G_OBJECT_CLASS (ember_record_bar_parent_class)->dispose (object);
}

static void
ember_record_bar_class_init (EmberRecordBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_record_bar_dispose;
  changed_signal =
      g_signal_new ("changed", EMBER_TYPE_RECORD_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-record-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberRecordBar, target);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordBar, status);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordBar, progress);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordBar, stop_button);
}

static void
ember_record_bar_init (EmberRecordBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
