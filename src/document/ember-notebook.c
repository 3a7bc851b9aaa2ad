#include "ember-notebook.h"

#include <glib/gi18n.h>

struct _EmberNotebook
{
  GObject parent_instance;
  EmberAttachments *attachments;
  GPtrArray *no_notes;
  GQueue unsaved; /* of EmberNoteChange; the first is being written */
};

static guint loaded_signal;
static guint changed_signal;
static guint failed_signal;

G_DEFINE_FINAL_TYPE (EmberNotebook, ember_notebook, G_TYPE_OBJECT)

static void
load (GTask *task, gpointer self, gpointer file, GCancellable *cancellable)
{
  g_task_return_pointer (task, ember_attachments_load (file, NULL), (GDestroyNotify) ember_attachments_free);
}

static void
on_loaded (GObject *object, GAsyncResult *result, gpointer user_data)
{
  EMBER_NOTEBOOK (object)->attachments = g_task_propagate_pointer (G_TASK (result), NULL);
  g_signal_emit (object, loaded_signal, 0);
  g_signal_emit (object, changed_signal, 0);
}

EmberNotebook *
ember_notebook_new (GFile *file)
{
  EmberNotebook *self = g_object_new (EMBER_TYPE_NOTEBOOK, NULL);
  g_autoptr (GTask) task = g_task_new (self, NULL, on_loaded, NULL);

  g_task_set_task_data (task, g_object_ref (file), g_object_unref);
  g_task_run_in_thread (task, load);
  return self;
}

const EmberAttachments *
ember_notebook_get_attachments (EmberNotebook *self)
{
  return self->attachments;
}

const GPtrArray *
ember_notebook_get_notes (EmberNotebook *self)
{
  return self->attachments != NULL ? self->attachments->notes : self->no_notes;
}

static void
store (GTask *task, gpointer object, gpointer change, GCancellable *cancellable)
{
  const EmberAttachments *attachments = EMBER_NOTEBOOK (object)->attachments;
  GError *error = NULL;

  if (ember_note_store_change (attachments->fingerprint, attachments->bundled_notes, change, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void store_next (EmberNotebook *self);

static void
on_stored (GObject *object, GAsyncResult *result, gpointer application)
{
  EmberNotebook *self = EMBER_NOTEBOOK (object);
  g_autofree EmberNoteChange *change = g_queue_pop_head (&self->unsaved);
  g_autoptr (GError) error = NULL;

  ember_note_unref (change->note);
  if (!g_task_propagate_boolean (G_TASK (result), &error))
    g_signal_emit (self, failed_signal, 0, error->message);
  if (self->unsaved.length > 0)
    store_next (self);
  if (application != NULL)
    g_application_release (application);
}

/* Quitting waits for it. */
static void
store_next (EmberNotebook *self)
{
  GApplication *application = g_application_get_default ();
  g_autoptr (GTask) task = g_task_new (self, NULL, on_stored, application);

  if (application != NULL)
    g_application_hold (application);
  g_task_set_task_data (task, g_queue_peek_head (&self->unsaved), NULL);
  g_task_run_in_thread (task, store);
}

void
ember_notebook_change (EmberNotebook *self, EmberNoteChange change)
{
  g_autoptr (EmberNote) note = ember_note_ref (change.note);

  ember_note_change_apply (&change, self->attachments->notes);
  g_signal_emit (self, changed_signal, 0);
  if (self->attachments->fingerprint == NULL)
    {
      g_signal_emit (self, failed_signal, 0,
                     _ ("This trace is not in a file. Use Save As to keep it with its notes."));
      return;
    }
  change.note = g_steal_pointer (&note);
  g_queue_push_tail (&self->unsaved, g_memdup2 (&change, sizeof change));
  if (self->unsaved.length == 1)
    store_next (self);
}

static void
ember_notebook_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_NOTEBOOK (object)->attachments, ember_attachments_free);
  g_ptr_array_unref (EMBER_NOTEBOOK (object)->no_notes);
  G_OBJECT_CLASS (ember_notebook_parent_class)->finalize (object);
}

static void
ember_notebook_class_init (EmberNotebookClass *klass)
{
  GType type = EMBER_TYPE_NOTEBOOK;

  G_OBJECT_CLASS (klass)->finalize = ember_notebook_finalize;
  loaded_signal = g_signal_new ("loaded", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  changed_signal = g_signal_new ("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  failed_signal =
      g_signal_new ("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ember_notebook_init (EmberNotebook *self)
{
  self->no_notes = g_ptr_array_new ();
}
