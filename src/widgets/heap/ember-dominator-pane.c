#include "ember-dominator-pane.h"

#include "ember-flame-graph.h"
#include "heap/ember-dominator-profile.h"

struct _EmberDominatorPane
{
  EmberHeapPane parent_instance;
  EmberFlameGraph *graph;
  GtkWidget *scroller;

  EmberWorker *builder;
  const EmberHeapSnapshot *snapshot; /* that the profile is of, or will be */
  EmberProfile *profile;
  EmberSelection *selection; /* the graph's own: its symbols are types, where those of the tab are methods */
  gboolean is_following;
};

G_DEFINE_FINAL_TYPE (EmberDominatorPane, ember_dominator_pane, EMBER_TYPE_HEAP_PANE)

static const char *
get_focused_name (EmberDominatorPane *self)
{
  return ember_profile_symbol (self->profile, ember_selection_get_focus (self->selection)->symbol)->name;
}

static void
on_frame_chosen (EmberDominatorPane *self)
{
  guint32 type = ember_heap_snapshot_find_type (self->snapshot, get_focused_name (self));

  ember_flame_graph_reveal_focus (self->graph);
  if (type != 0 && !self->is_following)
    ember_heap_state_set_focus (ember_heap_pane_get_state (self), (EmberHeapFocus){ type, EMBER_NO_NODE });
}

static void
follow_focus (EmberDominatorPane *self)
{
  guint32 type = ember_heap_state_get_focus (ember_heap_pane_get_state (self)).type;
  const char *name = type != 0 ? ember_heap_snapshot_type (self->snapshot, type)->symbol.name : "";
  guint32 symbol = self->profile->tree->symbols->symbols->len - 1;

  if (g_str_equal (name, get_focused_name (self)))
    return;
  while (symbol > 0 && !g_str_equal (ember_profile_symbol (self->profile, symbol)->name, name))
    symbol--;
  self->is_following = TRUE;
  ember_selection_set_focus (self->selection, &(EmberFocus){ symbol });
  self->is_following = FALSE;
}

static void
show_graph (EmberDominatorPane *self)
{
  ember_flame_graph_show (self->graph, self->profile, self->selection);
}

static gpointer
build_profile (gpointer request, GCancellable *cancellable, GError **error)
{
  return ember_dominator_profile_new (((const EmberHeapSubject *) request)->side.heap, error);
}

static void
on_built (gpointer owner, gpointer profile, const GError *error)
{
  EmberDominatorPane *self = owner;

  if (profile == NULL)
    {
      ember_show_toast (self, error->message);
      return;
    }
  self->profile = profile;
  g_clear_object (&self->selection);
  self->selection = ember_selection_new ();
  g_signal_connect_object (self->selection, "scope-changed", G_CALLBACK (show_graph), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "focus-changed", G_CALLBACK (on_frame_chosen), self,
                           G_CONNECT_SWAPPED);
  show_graph (self);
  follow_focus (self);
  gtk_widget_show (self->scroller);
}

static const EmberWork building = { build_profile, on_built, (GDestroyNotify) ember_heap_subject_free,
                                    (GDestroyNotify) ember_profile_unref };

static void
update (EmberHeapPane *pane, EmberHeapChanges changes)
{
  EmberDominatorPane *self = EMBER_DOMINATOR_PANE (pane);
  EmberHeapState *state = ember_heap_pane_get_state (self);
  const EmberHeapSide *side = ember_heap_state_get_side (state);

  if (!(changes & EMBER_HEAP_SIDES_CHANGED))
    {
      if (self->profile != NULL)
        follow_focus (self);
      return;
    }
  ember_worker_cancel (self->builder);
  gtk_widget_hide (self->scroller);
  g_clear_pointer (&self->profile, ember_profile_unref);
  self->snapshot = side->snapshot;
  if (side->heap != NULL)
    ember_worker_submit (self->builder, ember_heap_state_dup_subject (state));
}

static void
attach (EmberPane *pane)
{
  EMBER_DOMINATOR_PANE (pane)->builder = ember_pane_hire (pane, &building);
}

static gboolean
ember_dominator_pane_grab_focus (GtkWidget *widget)
{
  return EMBER_DOMINATOR_PANE (widget)->profile != NULL &&
         gtk_widget_grab_focus (GTK_WIDGET (EMBER_DOMINATOR_PANE (widget)->graph));
}

static void
ember_dominator_pane_finalize (GObject *object)
{
  EmberDominatorPane *self = EMBER_DOMINATOR_PANE (object);

  g_clear_object (&self->selection);
  g_clear_pointer (&self->profile, ember_profile_unref);
  G_OBJECT_CLASS (ember_dominator_pane_parent_class)->finalize (object);
}

static void
ember_dominator_pane_class_init (EmberDominatorPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_dominator_pane_finalize;
  widget_class->grab_focus = ember_dominator_pane_grab_focus;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_HEAP_PANE_CLASS (klass)->update = update;

  g_type_ensure (EMBER_TYPE_FLAME_GRAPH);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-dominator-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberDominatorPane, graph);
  gtk_widget_class_bind_template_child (widget_class, EmberDominatorPane, scroller);
}

static void
ember_dominator_pane_init (EmberDominatorPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
