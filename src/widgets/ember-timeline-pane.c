#include "ember-timeline-pane.h"

#include "ember-timeline.h"

struct _EmberTimelinePane
{
  EmberPane parent_instance;
  EmberTimeline *timeline;
  GtkBox *track_list;
  GtkBox *absence_list;
};

G_DEFINE_FINAL_TYPE (EmberTimelinePane, ember_timeline_pane, EMBER_TYPE_PANE)

static void
on_track_toggled (EmberTimelinePane *self, GObject *button)
{
  ember_track_set_toggle (ember_timeline_get_view (self->timeline)->hidden,
                          GPOINTER_TO_UINT (g_object_get_data (button, "track")));
  ember_canvas_invalidate (self->timeline);
}

static void
list_tracks (EmberTimelinePane *self)
{
  const EmberTimelineView *view = ember_timeline_get_view (self->timeline);
  g_autoptr (GArray) keys = ember_timeline_list_tracks (view, TRUE);

  for (guint i = 0; i < keys->len; i++)
    {
      EmberTrackKey key = g_array_index (keys, EmberTrackKey, i);
      g_autofree char *label = ember_track_dup_label (view->lanes, key);
      GtkWidget *button = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", label, "active", TRUE, NULL);

      g_object_set_data (G_OBJECT (button), "track", GUINT_TO_POINTER (key));
      g_signal_connect_swapped (button, "toggled", G_CALLBACK (on_track_toggled), self);
      gtk_box_append (self->track_list, button);
    }
}

static void
list_absences (EmberTimelinePane *self)
{
  g_auto (GStrv) sentences = ember_timeline_list_absences (ember_timeline_get_view (self->timeline)->lanes);

  for (char **sentence = sentences; *sentence != NULL; sentence++)
    gtk_box_append (self->absence_list,
                    g_object_new (GTK_TYPE_LABEL, "label", *sentence, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "max-width-chars", 56, "selectable",
                                  TRUE, "focusable", FALSE, NULL));
  gtk_widget_set_visible (GTK_WIDGET (self->absence_list), sentences[0] != NULL);
}

static void
attach (EmberPane *pane)
{
  EmberTimelinePane *self = EMBER_TIMELINE_PANE (pane);

  ember_timeline_set_document (self->timeline, ember_pane_get_document (self));
  list_tracks (self);
  list_absences (self);
}

static void
show_scope (EmberPane *pane)
{
  ember_timeline_show_scope (EMBER_TIMELINE_PANE (pane)->timeline);
}

static void
show_focus (EmberPane *pane)
{
  ember_timeline_show_focus (EMBER_TIMELINE_PANE (pane)->timeline);
}

static void
show_report (EmberPane *pane)
{
  ember_canvas_invalidate (EMBER_TIMELINE_PANE (pane)->timeline);
}

static gboolean
ember_timeline_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (EMBER_TIMELINE_PANE (widget)->timeline));
}

static void
ember_timeline_pane_class_init (EmberTimelinePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberPaneClass *pane_class = EMBER_PANE_CLASS (klass);

  widget_class->grab_focus = ember_timeline_pane_grab_focus;
  pane_class->attach = attach;
  pane_class->show_scope = show_scope;
  pane_class->show_focus = show_focus;
  pane_class->show_report = show_report;

  g_type_ensure (EMBER_TYPE_TIMELINE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-timeline-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, timeline);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, track_list);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, absence_list);
}

static void
ember_timeline_pane_init (EmberTimelinePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
