#include "ember-picture-dialog.h"

#include <glib/gi18n.h>

#include "ember-exhibit-job.h"
#include "ember-export-actions.h"
#include "ember-saving.h"
#include "picture/ember-marks.h"

static const char *const tool_names[] = { [EMBER_MARK_ARROW] = "arrow",
                                          [EMBER_MARK_BOX] = "box",
                                          [EMBER_MARK_TEXT] = "text",
                                          [EMBER_MARK_REDACTION] = "redact" };

struct _EmberPictureDialog
{
  AdwWindow parent_instance;
  GtkStack *stack;
  GtkPicture *preview;
  AdwStatusPage *problem;
  GtkEditable *title;
  GtkDropDown *view;
  GtkStringList *view_labels;
  GtkCheckButton *has_timeline;
  GtkCheckButton *has_top_rows;
  GtkCheckButton *has_notes;
  GtkCheckButton *shows_private;
  GtkCheckButton *is_dark;
  GtkSpinButton *width;
  GtkWidget *mark_text;

  EmberExhibitJob *job;                  /* as the controls describe it */
  EmberWorker *painter;                  /* NULL while the controls are being set up */
  EmberPictureView views[EMBER_N_VIEWS]; /* by their positions in the drop-down */
  EmberMarkKind tool;
  char *suggested_name;
};

G_DEFINE_FINAL_TYPE (EmberPictureDialog, ember_picture_dialog, ADW_TYPE_WINDOW)

static EmberExhibitJob *
dup_job (EmberPictureDialog *self)
{
  return ember_exhibit_job_new (self->job->exhibit, &self->job->options);
}

static gpointer
draw (gpointer request, GCancellable *cancellable, GError **error)
{
  EmberExhibitJob *job = request;
  g_autoptr (GBytes) picture = ember_exhibit_draw (job->exhibit, &job->options, cancellable, error);

  return picture != NULL ? gdk_texture_new_from_bytes (picture, error) : NULL;
}

static void
on_drawn (gpointer owner, gpointer result, const GError *error)
{
  EmberPictureDialog *self = owner;
  g_autoptr (GdkTexture) texture = result;

  gtk_picture_set_paintable (self->preview, GDK_PAINTABLE (texture));
  gtk_stack_set_visible_child (self->stack,
                               texture != NULL ? GTK_WIDGET (self->preview) : GTK_WIDGET (self->problem));
  if (texture == NULL)
    ember_status_page_set_text (self->problem, _ ("Nothing to Draw"), error->message);
}

/* Returns: (nullable) */
static EmberMark *
get_last_mark (EmberPictureDialog *self)
{
  GArray *marks = self->job->options.marks;

  return marks->len > 0 ? &g_array_index (marks, EmberMark, marks->len - 1) : NULL;
}

static void
redraw (EmberPictureDialog *self)
{
  EmberPictureOptions *options;
  const EmberMark *mark;

  if (self->painter == NULL)
    return;
  options = &self->job->options;
  mark = get_last_mark (self);
  g_free (options->title);
  options->title =
      gtk_editable_get_text (self->title)[0] != '\0' ? g_strdup (gtk_editable_get_text (self->title)) : NULL;
  options->view = self->views[gtk_drop_down_get_selected (self->view)];
  options->has_timeline = gtk_check_button_get_active (self->has_timeline);
  options->has_top_rows = gtk_check_button_get_active (self->has_top_rows);
  options->hides_notes = !gtk_check_button_get_active (self->has_notes);
  options->shows_private = gtk_check_button_get_active (self->shows_private);
  options->is_dark = gtk_check_button_get_active (self->is_dark);
  options->width = gtk_spin_button_get_value_as_int (self->width);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "picture.undo", mark != NULL);
  gtk_widget_set_visible (gtk_widget_get_parent (self->mark_text),
                          mark != NULL && mark->kind == EMBER_MARK_TEXT);
  ember_worker_submit (self->painter, dup_job (self));
}

/* The preview is centred, and shrinks to fit. */
static EmberVertex
to_picture (EmberPictureDialog *self, double x, double y)
{
  GdkPaintable *texture = gtk_picture_get_paintable (self->preview);
  double width = gdk_paintable_get_intrinsic_width (texture);
  double height = gdk_paintable_get_intrinsic_height (texture);
  double room_x = gtk_widget_get_width (GTK_WIDGET (self->preview));
  double room_y = gtk_widget_get_height (GTK_WIDGET (self->preview));
  double zoom = MIN (1, MIN (room_x / width, room_y / height));

  return (EmberVertex){ CLAMP ((x - room_x / 2) / zoom + width / 2, 0, width) / self->job->options.scale,
                        CLAMP ((y - room_y / 2) / zoom + height / 2, 0, height) / self->job->options.scale };
}

static void
on_mark_text_changed (EmberPictureDialog *self)
{
  EmberMark *mark = get_last_mark (self);

  if (mark == NULL)
    return;
  g_free (mark->text);
  mark->text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->mark_text)));
  redraw (self);
}

static void
on_drag_begin (EmberPictureDialog *self, double x, double y, GtkGesture *drag)
{
  EmberMark mark = { self->tool };

  if (gtk_picture_get_paintable (self->preview) == NULL)
    {
      gtk_gesture_set_state (drag, GTK_EVENT_SEQUENCE_DENIED);
      return;
    }
  mark.from = mark.to = to_picture (self, x, y);
  mark.text = g_strdup ("");
  g_array_append_val (self->job->options.marks, mark);
  redraw (self);
  if (mark.kind != EMBER_MARK_TEXT)
    return;
  gtk_editable_set_text (GTK_EDITABLE (self->mark_text), _ ("Text"));
  on_mark_text_changed (self);
  gtk_widget_grab_focus (self->mark_text);
}

static void
on_drag_update (EmberPictureDialog *self, double distance_x, double distance_y, GtkGestureDrag *drag)
{
  EmberMark *mark = get_last_mark (self);
  double x;
  double y;

  if (mark == NULL || gtk_picture_get_paintable (self->preview) == NULL ||
      !gtk_gesture_drag_get_start_point (drag, &x, &y))
    return;
  *(mark->kind == EMBER_MARK_TEXT ? &mark->from : &mark->to) =
      to_picture (self, x + distance_x, y + distance_y);
  redraw (self);
}

static void
on_tool (GSimpleAction *action, GVariant *name, gpointer self)
{
  for (guint tool = 0; tool < G_N_ELEMENTS (tool_names); tool++)
    if (g_str_equal (tool_names[tool], g_variant_get_string (name, NULL)))
      EMBER_PICTURE_DIALOG (self)->tool = tool;
  g_simple_action_set_state (action, name);
}

static void
on_undo (GtkWidget *widget, const char *name, GVariant *parameter)
{
  GArray *marks = EMBER_PICTURE_DIALOG (widget)->job->options.marks;

  g_array_set_size (marks, marks->len - 1);
  redraw (EMBER_PICTURE_DIALOG (widget));
}

static void
on_copy (GtkWidget *widget, const char *name, GVariant *parameter)
{
  (g_str_equal (name, "picture.copy") ? ember_exhibit_job_copy_picture : ember_exhibit_job_copy_markdown) (
      dup_job (EMBER_PICTURE_DIALOG (widget)),
      GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (widget))));
  gtk_window_close (GTK_WINDOW (widget));
}

static void
on_save (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ember_choose_destination (widget, "picture.save-to", "", EMBER_PICTURE_DIALOG (widget)->suggested_name,
                            EMBER_PRIVACY_NOT_ASKED);
}

static void
on_save_to (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (GFile) destination = ember_destination_parse (parameter, NULL, NULL);

  ember_save (widget, destination, ember_exhibit_job_save_picture, dup_job (EMBER_PICTURE_DIALOG (widget)),
              (GDestroyNotify) ember_exhibit_job_free);
}

static void
list_views (EmberPictureDialog *self, EmberPane *pane)
{
  const EmberQuery *query = ember_selection_get_query (ember_pane_get_selection (pane));
  guint n_views = 0;

  for (EmberPictureView view = 0; view < EMBER_N_VIEWS; view++)
    {
      if (view != self->job->options.view && !ember_view_suits (view, ember_pane_get_trace (pane), query))
        continue;
      gtk_string_list_append (self->view_labels, ember_view_get_label (view));
      if (view == self->job->options.view)
        gtk_drop_down_set_selected (self->view, n_views);
      self->views[n_views++] = view;
    }
}

void
ember_picture_dialog_present (EmberPane *pane)
{
  static const EmberWork drawing = { draw, on_drawn, (GDestroyNotify) ember_exhibit_job_free,
                                     g_object_unref };
  EmberPictureDialog *self = g_object_new (EMBER_TYPE_PICTURE_DIALOG, "transient-for",
                                           gtk_widget_get_root (GTK_WIDGET (pane)), NULL);

  self->job = ember_exhibit_job_new_for_pane (pane);
  self->suggested_name = ember_pane_suggest_name (pane, ".png");
  list_views (self, pane);
  gtk_check_button_set_active (self->is_dark, self->job->options.is_dark);
  gtk_widget_set_sensitive (GTK_WIDGET (self->has_timeline),
                            !ember_pane_get_trace (pane)->index->facts.is_untimed);
  self->painter = ember_worker_new (&drawing, self);
  redraw (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->title));
}

static void
ember_picture_dialog_dispose (GObject *object)
{
  EmberPictureDialog *self = EMBER_PICTURE_DIALOG (object);

  g_clear_pointer (&self->painter, ember_worker_dismiss);
  g_clear_pointer (&self->job, ember_exhibit_job_free);
  g_clear_pointer (&self->suggested_name, g_free);
  G_OBJECT_CLASS (ember_picture_dialog_parent_class)->dispose (object);
}

static void
ember_picture_dialog_class_init (EmberPictureDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_picture_dialog_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-picture-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, title);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, view);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, view_labels);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, has_timeline);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, has_top_rows);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, has_notes);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, shows_private);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, is_dark);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, width);
  gtk_widget_class_bind_template_child (widget_class, EmberPictureDialog, mark_text);
  gtk_widget_class_bind_template_callback (widget_class, redraw);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback (widget_class, on_mark_text_changed);
  gtk_widget_class_install_action (widget_class, "picture.undo", NULL, on_undo);
  gtk_widget_class_install_action (widget_class, "picture.copy", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "picture.copy-markdown", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "picture.save", NULL, on_save);
  gtk_widget_class_install_action (widget_class, "picture.save-to", "(ssb)", on_save_to);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "picture.undo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
ember_picture_dialog_init (EmberPictureDialog *self)
{
  static const GActionEntry entries[] = { { "tool", NULL, "s", "'arrow'", on_tool } };
  g_autoptr (GSimpleActionGroup) tools = g_simple_action_group_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  g_action_map_add_action_entries (G_ACTION_MAP (tools), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "picture", G_ACTION_GROUP (tools));
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->preview), "crosshair");
}
