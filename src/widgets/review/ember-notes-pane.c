#include "ember-notes-pane.h"

#include <glib/gi18n.h>

#include "ember-note-row.h"
#include "ember-view-state.h"
#include "ember-window.h"

#define UNDO_SECONDS 30

struct _EmberNotesPane
{
  EmberPane parent_instance;
  GtkWidget *content;
  GtkListBox *list;
  EmberWorker *restorer;
  EmberNote *draft; /* a new note, until it has words; nullable */
  guint refill_source;
};

G_DEFINE_FINAL_TYPE (EmberNotesPane, ember_notes_pane, EMBER_TYPE_PANE)

static EmberNotebook *
notebook_of (EmberNotesPane *self)
{
  return ember_document_get_notebook (ember_pane_get_document (self));
}

static const GPtrArray *
notes_of (EmberNotesPane *self)
{
  return ember_notebook_get_notes (notebook_of (self));
}

/* Returns: (nullable) */
static EmberNote *
find_note (EmberNotesPane *self, const char *id)
{
  int position = ember_notes_find (notes_of (self), id);

  return position >= 0 ? g_ptr_array_index (notes_of (self), position) : NULL;
}

static void
return_focus_to_page (EmberNotesPane *self)
{
  g_autoptr (GVariant) page = g_action_get_state (G_ACTION (ember_pane_find_action (self, "page")));

  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    g_action_activate (G_ACTION (ember_pane_find_action (self, "page")), page);
}

static void
refill (EmberNotesPane *self)
{
  const GPtrArray *notes = notes_of (self);
  GtkListBoxRow *row;

  return_focus_to_page (self);
  g_clear_handle_id (&self->refill_source, g_source_remove);
  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (guint i = 0; i < notes->len; i++)
    gtk_list_box_append (self->list,
                         ember_note_row_new (notes->pdata[i], i + 1, ember_pane_get_trace (self)));
  gtk_widget_set_visible (self->content, notes->len > 0);
}

/* A row asks for this from within its own handlers, so it has to outlast them. */
static void
queue_refill (EmberNotesPane *self)
{
  if (self->refill_source == 0)
    self->refill_source = g_idle_add_once ((GSourceOnceFunc) refill, self);
}

static void
on_add (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberNotesPane *self = user_data;
  GtkWidget *row;

  if (notes_of (self)->len >= EMBER_NOTE_LIMIT)
    {
      ember_show_toast (self, _ ("This trace has as many notes as it can hold"));
      return;
    }
  refill (self);
  g_clear_pointer (&self->draft, ember_note_unref);
  self->draft = ember_note_new (NULL, "", ember_pane_store_viewpoint (self));
  row = ember_note_row_new (self->draft, notes_of (self)->len + 1, ember_pane_get_trace (self));
  adw_flap_set_reveal_flap (ADW_FLAP (gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_FLAP)), TRUE);
  gtk_list_box_append (self->list, row);
  gtk_widget_show (self->content);
  ember_note_row_edit (EMBER_NOTE_ROW (row));
}

static void
on_put (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberNotesPane *self = user_data;
  g_autoptr (EmberNote) note = NULL;
  g_autofree char *text = NULL;
  const EmberNote *former;
  const char *id;

  g_variant_get (parameter, "(&ss)", &id, &text);
  former = self->draft != NULL && g_str_equal (self->draft->id, id) ? self->draft : find_note (self, id);
  queue_refill (self);
  if (former == NULL || g_strstrip (text)[0] == '\0' || g_str_equal (text, former->text))
    return;
  note = ember_note_new (id, text, former->viewpoint);
  g_clear_pointer (&self->draft, ember_note_unref);
  ember_notebook_change (notebook_of (self), (EmberNoteChange){ note, notes_of (self)->len });
}

static void
undo_removal (AdwToast *toast, EmberNotebook *notebook)
{
  ember_notebook_change (
      notebook, (EmberNoteChange){ g_object_get_data (G_OBJECT (toast), "note"),
                                   GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (toast), "position")) });
}

static void
on_remove (GSimpleAction *action, GVariant *id, gpointer self)
{
  EmberNote *note = find_note (self, g_variant_get_string (id, NULL));
  AdwToast *toast;

  if (note == NULL)
    return;
  toast = adw_toast_new (_ ("Note deleted"));
  adw_toast_set_button_label (toast, _ ("_Undo"));

  adw_toast_set_timeout (toast, UNDO_SECONDS);
  g_object_set_data_full (G_OBJECT (toast), "note", ember_note_ref (note), (GDestroyNotify) ember_note_unref);
  g_object_set_data (G_OBJECT (toast), "position",
                     GINT_TO_POINTER (ember_notes_find (notes_of (self), note->id)));
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_removal), notebook_of (self), 0);
  ember_notebook_change (notebook_of (self), (EmberNoteChange){ note, .removes = TRUE });
  ember_window_add_toast (ember_window_find (self), toast);
}

static void
on_show (GSimpleAction *action, GVariant *id, gpointer self)
{
  const EmberNote *note = find_note (self, g_variant_get_string (id, NULL));

  if (note != NULL)
    ember_pane_restore_viewpoint (self, EMBER_NOTES_PANE (self)->restorer, note->viewpoint);
}

static void
on_failed (EmberNotesPane *self, const char *message)
{
  ember_show_problem (self, _ ("The Note Was Not Saved"), message);
}

static void
on_loaded (EmberNotesPane *self)
{
  const EmberAttachments *attachments = ember_notebook_get_attachments (notebook_of (self));

  g_simple_action_set_enabled (ember_pane_find_action (self, "add-note"), attachments != NULL);
  if (attachments == NULL)
    return;
  ember_pane_restore_bundle (self, self->restorer);
  queue_refill (self);
  if (attachments->error != NULL)
    ember_show_problem (self, _ ("Could Not Read All Notes"), attachments->error->message);
}

static void
attach (EmberPane *pane)
{
  static const GActionEntry entries[] = { { "add-note", on_add },
                                          { "put-note", on_put, "(ss)" },
                                          { "remove-note", on_remove, "s" },
                                          { "show-note", on_show, "s" } };
  EmberNotesPane *self = EMBER_NOTES_PANE (pane);

  self->restorer = ember_pane_hire_restorer (self);
  ember_pane_add_actions (self, entries, G_N_ELEMENTS (entries));
  g_signal_connect_object (notebook_of (self), "loaded", G_CALLBACK (on_loaded), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (notebook_of (self), "changed", G_CALLBACK (queue_refill), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (notebook_of (self), "failed", G_CALLBACK (on_failed), self, G_CONNECT_SWAPPED);
  on_loaded (self);
}

static void
ember_notes_pane_dispose (GObject *object)
{
  EmberNotesPane *self = EMBER_NOTES_PANE (object);

  g_clear_handle_id (&self->refill_source, g_source_remove);
  g_clear_pointer (&self->draft, ember_note_unref);
  G_OBJECT_CLASS (ember_notes_pane_parent_class)->dispose (object);
}

static void
ember_notes_pane_class_init (EmberNotesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_notes_pane_dispose;
  EMBER_PANE_CLASS (klass)->attach = attach;
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-notes-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberNotesPane, content);
  gtk_widget_class_bind_template_child (widget_class, EmberNotesPane, list);
}

static void
ember_notes_pane_init (EmberNotesPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
