#include "ember-note-row.h"

#include "ember-viewpoint.h"

struct _EmberNoteRow
{
  GtkListBoxRow parent_instance;
  GtkLabel *number;
  GtkLabel *text;
  GtkWidget *entry;
  GtkLabel *subject;
  GtkWidget *buttons;
  GtkActionable *remove_button;
  gboolean is_editing;
};

G_DEFINE_FINAL_TYPE (EmberNoteRow, ember_note_row, GTK_TYPE_LIST_BOX_ROW)

GtkWidget *
ember_note_row_new (const EmberNote *note, guint number, const EmberTrace *trace)
{
  EmberNoteRow *self = g_object_new (EMBER_TYPE_NOTE_ROW, NULL);
  g_autofree char *digits = g_strdup_printf ("%u", number);
  g_autofree char *subject = ember_viewpoint_dup_subject (note->viewpoint, trace);

  gtk_label_set_text (self->number, digits);
  gtk_label_set_text (self->text, note->text);
  gtk_label_set_text (self->subject, subject);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, note->text, -1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self), "s", note->id);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self), "trace.show-note");
  gtk_actionable_set_action_target (self->remove_button, "s", note->id);
  gtk_actionable_set_action_name (self->remove_button, "trace.remove-note");
  return GTK_WIDGET (self);
}

void
ember_note_row_edit (EmberNoteRow *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->entry), gtk_label_get_text (self->text));
  gtk_widget_hide (GTK_WIDGET (self->text));
  gtk_widget_show (self->entry);
  gtk_widget_grab_focus (self->entry);
  gtk_widget_hide (self->buttons);
  self->is_editing = TRUE;
}

static void
finish_editing (EmberNoteRow *self)
{
  GVariant *id = gtk_actionable_get_action_target_value (GTK_ACTIONABLE (self));

  if (!self->is_editing)
    return;
  self->is_editing = FALSE;
  gtk_widget_activate_action (GTK_WIDGET (self), "trace.put-note", "(@ss)", id,
                              gtk_editable_get_text (GTK_EDITABLE (self->entry)));
}

/* Going to another window, to look something up, does not end the edit. */
static void
on_focus_left (EmberNoteRow *self)
{
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (self));

  if (window != NULL && gtk_window_is_active (GTK_WINDOW (window)))
    finish_editing (self);
}

static gboolean
on_key_pressed (EmberNoteRow *self, guint key)
{
  if (key != GDK_KEY_Escape)
    return GDK_EVENT_PROPAGATE;
  gtk_editable_set_text (GTK_EDITABLE (self->entry), gtk_label_get_text (self->text));
  finish_editing (self);
  return GDK_EVENT_STOP;
}

static void
ember_note_row_class_init (EmberNoteRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-note-row.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberNoteRow, number);
  gtk_widget_class_bind_template_child (widget_class, EmberNoteRow, text);
  gtk_widget_class_bind_template_child (widget_class, EmberNoteRow, entry);
  gtk_widget_class_bind_template_child (widget_class, EmberNoteRow, subject);
  gtk_widget_class_bind_template_child (widget_class, EmberNoteRow, buttons);
  gtk_widget_class_bind_template_child (widget_class, EmberNoteRow, remove_button);
  gtk_widget_class_bind_template_callback (widget_class, ember_note_row_edit);
  gtk_widget_class_bind_template_callback (widget_class, finish_editing);
  gtk_widget_class_bind_template_callback (widget_class, on_focus_left);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
ember_note_row_init (EmberNoteRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_entry_set_max_length (GTK_ENTRY (self->entry), EMBER_NOTE_LENGTH_LIMIT);
}
