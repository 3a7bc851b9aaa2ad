#include "ember-heap-page.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-dominator-pane.h"
#include "ember-heap-types.h"
#include "ember-legend-strip.h"
#include "ember-object-list.h"
#include "ember-retention-pane.h"
#include "ember-snapshot-bar.h"

/* The part of the page's width that the types begin with, alone and beside those of a baseline. */
static const double table_shares[] = { 0.46, 0.6 };

struct _EmberHeapPage
{
  EmberPane parent_instance;
  EmberHeapState *state;
  GtkStack *stack;
  GtkPaned *paned;
  EmberHeapTypes *types;
  GtkStack *views;
  EmberRetentionPane *retention;
  GtkWidget *instances;
  GtkWidget *allocations_button;
  GtkWidget *whole_type_button;

  double applied_share;
};

G_DEFINE_FINAL_TYPE (EmberHeapPage, ember_heap_page, EMBER_TYPE_PANE)

/* Snapshots are analysed once the page is asked for, since that takes much memory. */
static void
follow_document (EmberPane *pane)
{
  ember_heap_state_follow (EMBER_HEAP_PAGE (pane)->state, ember_pane_get_trace (pane),
                           ember_document_get_baseline (ember_pane_get_document (pane)));
}

/* Returns: (nullable) */
static const EmberHeapType *
get_focused_type (EmberHeapPage *self)
{
  guint32 type = ember_heap_state_get_focus (self->state).type;

  return type != 0 ? ember_heap_snapshot_type (ember_heap_state_get_side (self->state)->snapshot, type)
                   : NULL;
}

static guint32
find_allocated (EmberHeapPage *self)
{
  const EmberHeapType *type = get_focused_type (self);

  return type != NULL ? ember_heap_type_find_allocated (type, ember_pane_get_trace (self)) : 0;
}

static void
on_state_changed (EmberHeapPage *self)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "heap.back", ember_heap_state_can_go_back (self->state));
  gtk_widget_set_visible (self->allocations_button, find_allocated (self) != 0);
  gtk_widget_set_visible (self->whole_type_button,
                          ember_heap_state_get_focus (self->state).node != EMBER_NO_NODE);
}

static void
show_view (EmberHeapPage *self, const char *name)
{
  GtkWidget *view = gtk_stack_get_child_by_name (self->views, name);

  if (view == NULL)
    return;
  gtk_stack_set_visible_child (self->views, view);
  gtk_widget_grab_focus (g_str_equal (name, "instances") ? self->instances : view);
}

static void
on_view (GtkWidget *widget, const char *name, GVariant *view)
{
  show_view (EMBER_HEAP_PAGE (widget), g_variant_get_string (view, NULL));
}

static void
on_visit_type (GtkWidget *widget, const char *name, GVariant *type)
{
  EmberHeapPage *self = EMBER_HEAP_PAGE (widget);

  ember_heap_state_visit (self->state, (EmberHeapFocus){ g_variant_get_uint32 (type), EMBER_NO_NODE });
  show_view (self, g_str_equal (name, "heap.explain") ? "retention" : "instances");
}

static void
on_whole_type (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberHeapState *state = EMBER_HEAP_PAGE (widget)->state;

  ember_heap_state_visit (state, (EmberHeapFocus){ ember_heap_state_get_focus (state).type, EMBER_NO_NODE });
}

static void
on_back (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ember_heap_state_go_back (EMBER_HEAP_PAGE (widget)->state);
}

static void
on_allocations (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberSelection *selection = ember_pane_get_selection (widget);
  EmberQuery query = *ember_selection_get_query (selection);

  query.metric = "alloc";
  query.object_type = find_allocated (EMBER_HEAP_PAGE (widget));
  ember_selection_set_query (selection, &query);
  gtk_widget_activate_action (widget, "trace.page", "s", "flame");
}

static void
on_show_snapshot (GSimpleAction *action, GVariant *position, gpointer user_data)
{
  EmberHeapPage *self = user_data;
  guint n_own = ember_pane_get_trace (self)->index->heaps->len;

  follow_document (EMBER_PANE (self));
  if (g_variant_get_uint32 (position) < n_own)
    ember_heap_state_go_to (self->state, (int) (ember_heap_state_get_series (self->state)->len - n_own +
                                                g_variant_get_uint32 (position)));
  gtk_widget_activate_action (user_data, "trace.page", "s", "heap");
}

static void
focus_on_name (EmberHeapPage *self, const char *name)
{
  const EmberHeapSnapshot *snapshot;

  follow_document (EMBER_PANE (self));
  snapshot = ember_heap_state_get_side (self->state)->snapshot;
  if (snapshot != NULL)
    ember_heap_state_set_focus (
        self->state, (EmberHeapFocus){ ember_heap_snapshot_find_type (snapshot, name), EMBER_NO_NODE });
}

static void
on_show_type (GSimpleAction *action, GVariant *name, gpointer self)
{
  focus_on_name (self, g_variant_get_string (name, NULL));
  gtk_stack_set_visible_child_name (EMBER_HEAP_PAGE (self)->views, "retention");
  gtk_widget_activate_action (self, "trace.page", "s", "heap");
}

static void
store_view (EmberPane *pane, GVariantDict *viewpoint)
{
  EmberHeapPage *self = EMBER_HEAP_PAGE (pane);
  const char *view = gtk_stack_get_visible_child_name (self->views);
  const EmberHeapType *type = get_focused_type (self);
  const EmberHeapType *step =
      ember_retention_graph_get_focus (ember_retention_pane_get_graph (self->retention));

  g_variant_dict_insert (viewpoint, "view", "s", g_str_equal (view, "dominators") ? view : "retention");
  if (type != NULL)
    g_variant_dict_insert (viewpoint, "heap-type", "s", type->symbol.name);
  if (step != NULL && g_str_equal (view, "retention"))
    g_variant_dict_insert (viewpoint, "heap-node", "s", step->symbol.name);
}

static void
restore_view (EmberPane *pane, GVariant *viewpoint)
{
  EmberHeapPage *self = EMBER_HEAP_PAGE (pane);
  EmberRetentionGraph *graph = ember_retention_pane_get_graph (self->retention);
  const EmberHeapType *former = get_focused_type (self);
  const char *text;

  if (g_variant_lookup (viewpoint, "view", "&s", &text) &&
      gtk_stack_get_child_by_name (self->views, text) != NULL)
    gtk_stack_set_visible_child_name (self->views, text);
  if (g_variant_lookup (viewpoint, "heap-type", "&s", &text))
    focus_on_name (self, text);
  if (get_focused_type (self) != former)
    ember_retention_graph_show (graph, NULL);
  if (g_variant_lookup (viewpoint, "heap-node", "&s", &text))
    ember_retention_graph_focus_type (graph, text);
}

void
ember_heap_page_start_search (EmberHeapPage *self)
{
  ember_heap_types_start_search (self->types);
}

static void
attach (EmberPane *pane)
{
  static const GActionEntry entries[] = { { "show-snapshot", on_show_snapshot, "u" },
                                          { "show-heap-type", on_show_type, "s" } };

  ember_pane_add_actions (pane, entries, G_N_ELEMENTS (entries));
  gtk_stack_set_visible_child_name (EMBER_HEAP_PAGE (pane)->stack,
                                    ember_pane_get_trace (pane)->index->heaps->len > 0 ? "heap" : "empty");
}

/* A baseline brings three more columns. Otherwise the divider stays where the user has put it. */
static gboolean
place_divider (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  EmberHeapPage *self = EMBER_HEAP_PAGE (widget);

  if (gtk_widget_get_width (widget) == 0)
    return G_SOURCE_CONTINUE;
  gtk_paned_set_position (self->paned, (int) (self->applied_share * gtk_widget_get_width (widget)));
  return G_SOURCE_REMOVE;
}

static void
share_width (EmberHeapPage *self)
{
  double share = table_shares[ember_heap_state_get_base (self->state)->snapshot != NULL];

  if (share == self->applied_share || ember_heap_state_get_side (self->state)->snapshot == NULL)
    return;
  self->applied_share = share;
  gtk_widget_add_tick_callback (GTK_WIDGET (self), place_divider, NULL, NULL);
}

static gboolean
ember_heap_page_grab_focus (GtkWidget *widget)
{
  GtkWidget *types = GTK_WIDGET (EMBER_HEAP_PAGE (widget)->types);

  return gtk_widget_get_mapped (types) && gtk_widget_grab_focus (types);
}

static void
ember_heap_page_dispose (GObject *object)
{
  if (EMBER_HEAP_PAGE (object)->state != NULL)
    g_object_run_dispose (G_OBJECT (EMBER_HEAP_PAGE (object)->state));
  G_OBJECT_CLASS (ember_heap_page_parent_class)->dispose (object);
}

static void
ember_heap_page_class_init (EmberHeapPageClass *klass)
{
  const GType children[] = { EMBER_TYPE_HEAP_STATE,     EMBER_TYPE_SNAPSHOT_BAR, EMBER_TYPE_HEAP_TYPES,
                             EMBER_TYPE_RETENTION_PANE, EMBER_TYPE_OBJECT_LIST,  EMBER_TYPE_DOMINATOR_PANE,
                             EMBER_TYPE_LEGEND_STRIP };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberPaneClass *pane_class = EMBER_PANE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_heap_page_dispose;

  widget_class->grab_focus = ember_heap_page_grab_focus;
  pane_class->attach = attach;
  pane_class->show_scope = follow_document;
  pane_class->show_profile = follow_document;
  pane_class->store_view = store_view;
  pane_class->restore_view = restore_view;

  for (gsize i = 0; i < G_N_ELEMENTS (children); i++)
    g_type_ensure (children[i]);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-heap-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, state);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, paned);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, types);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, views);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, retention);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, instances);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, allocations_button);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapPage, whole_type_button);
  gtk_widget_class_bind_template_callback (widget_class, on_state_changed);
  gtk_widget_class_bind_template_callback (widget_class, share_width);
  gtk_widget_class_install_action (widget_class, "heap.view", "s", on_view);
  gtk_widget_class_install_action (widget_class, "heap.explain", "u", on_visit_type);
  gtk_widget_class_install_action (widget_class, "heap.list-instances", "u", on_visit_type);
  gtk_widget_class_install_action (widget_class, "heap.whole-type", NULL, on_whole_type);
  gtk_widget_class_install_action (widget_class, "heap.back", NULL, on_back);
  gtk_widget_class_install_action (widget_class, "heap.allocations", NULL, on_allocations);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_BackSpace, 0, "heap.back", NULL);
}

static void
ember_heap_page_init (EmberHeapPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  ember_stack_conceal_hidden_pages (self->stack);
  ember_stack_conceal_hidden_pages (self->views);
}
