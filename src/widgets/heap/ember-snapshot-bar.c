#include "ember-snapshot-bar.h"

#include <glib/gi18n.h>

#include "ember-tab.h"
#include "heap/ember-retention-words.h"

struct _EmberSnapshotBar
{
  EmberHeapPane parent_instance;
  GtkWidget *choosers;
  GtkDropDown *snapshot_chooser;
  GtkDropDown *base_chooser;
  GtkLabel *summary_label;
  GtkLabel *caveat_label;
  GtkWidget *progress;

  GArray *series; /* that the choosers list */
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (EmberSnapshotBar, ember_snapshot_bar, EMBER_TYPE_HEAP_PANE)

static char *
dup_name (EmberSnapshotBar *self, const EmberHeapSide *side)
{
  EmberDocument *document = ember_pane_get_document (self);
  const EmberBaseline *baseline = ember_document_get_baseline (document);
  g_autofree char *title = ember_heap_snapshot_dup_title (side->snapshot);
  g_autofree char *file_name = NULL;
  guint run;

  if (baseline == NULL)
    return g_steal_pointer (&title);
  file_name = ember_file_dup_title (g_ptr_array_find (baseline->runs, side->trace, &run)
                                        ? baseline->files->pdata[run]
                                        : ember_document_get_file (document));
  return side->trace->index->heaps->len > 1 ? g_strdup_printf (_ ("%s: %s"), file_name, title)
                                            : g_steal_pointer (&file_name);
}

static void
list_series (EmberSnapshotBar *self, GArray *series)
{
  g_autoptr (GtkStringList) snapshots = gtk_string_list_new (NULL);
  g_autoptr (GtkStringList) bases = gtk_string_list_new ((const char *[]){ _ ("Nothing"), NULL });

  g_clear_pointer (&self->series, g_array_unref);
  self->series = g_array_ref (series);
  for (guint i = 0; i < series->len; i++)
    {
      g_autofree char *name = dup_name (self, &g_array_index (series, EmberHeapSide, i));

      gtk_string_list_append (snapshots, name);
      gtk_string_list_append (bases, name);
    }
  gtk_drop_down_set_model (self->snapshot_chooser, G_LIST_MODEL (snapshots));
  gtk_drop_down_set_model (self->base_chooser, G_LIST_MODEL (bases));
  /* Two files with one snapshot each are named by the bar of the comparison. */
  gtk_widget_set_visible (self->choosers,
                          series->len > 2 || ember_pane_get_trace (self)->index->heaps->len > 1);
}

static void
update (EmberHeapPane *pane, EmberHeapChanges changes)
{
  EmberSnapshotBar *self = EMBER_SNAPSHOT_BAR (pane);
  EmberHeapState *state = ember_heap_pane_get_state (self);
  const EmberHeapSide *side = ember_heap_state_get_side (state);
  g_autofree char *summary = ember_heap_side_dup_summary (side, ember_heap_state_get_base (state));
  g_autofree char *caveat = ember_heap_side_dup_caveat (side, ember_heap_state_get_base (state));

  gtk_label_set_text (self->summary_label, summary);
  gtk_label_set_text (self->caveat_label, caveat != NULL ? caveat : "");
  gtk_widget_set_visible (GTK_WIDGET (self->caveat_label), caveat != NULL);
  gtk_widget_set_visible (self->progress, side->heap == NULL && ember_heap_state_get_error (state) == NULL);

  self->is_updating = TRUE;
  if (self->series != ember_heap_state_get_series (state))
    list_series (self, ember_heap_state_get_series (state));
  gtk_drop_down_set_selected (self->snapshot_chooser, ember_heap_state_get_position (state));
  gtk_drop_down_set_selected (self->base_chooser, ember_heap_state_get_base_position (state) + 1);
  self->is_updating = FALSE;
}

static void
on_snapshot_chosen (EmberSnapshotBar *self)
{
  if (!self->is_updating)
    ember_heap_state_go_to (ember_heap_pane_get_state (self),
                            (int) gtk_drop_down_get_selected (self->snapshot_chooser));
}

static void
on_base_chosen (EmberSnapshotBar *self)
{
  EmberHeapState *state = ember_heap_pane_get_state (self);

  if (!self->is_updating)
    ember_heap_state_choose (state, ember_heap_state_get_position (state),
                             (int) gtk_drop_down_get_selected (self->base_chooser) - 1);
}

static void
ember_snapshot_bar_dispose (GObject *object)
{
  EmberSnapshotBar *self = EMBER_SNAPSHOT_BAR (object);

  self->is_updating = TRUE;
  g_clear_pointer (&self->series, g_array_unref);
  G_OBJECT_CLASS (ember_snapshot_bar_parent_class)->dispose (object);
}

static void
ember_snapshot_bar_class_init (EmberSnapshotBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_snapshot_bar_dispose;
  EMBER_HEAP_PANE_CLASS (klass)->update = update;

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-snapshot-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberSnapshotBar, choosers);
  gtk_widget_class_bind_template_child (widget_class, EmberSnapshotBar, snapshot_chooser);
  gtk_widget_class_bind_template_child (widget_class, EmberSnapshotBar, base_chooser);
  gtk_widget_class_bind_template_child (widget_class, EmberSnapshotBar, summary_label);
  gtk_widget_class_bind_template_child (widget_class, EmberSnapshotBar, caveat_label);
  gtk_widget_class_bind_template_child (widget_class, EmberSnapshotBar, progress);
  gtk_widget_class_bind_template_callback (widget_class, on_snapshot_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_base_chosen);
}

static void
ember_snapshot_bar_init (EmberSnapshotBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
