#include "ember-flame-page.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-filter-actions.h"
#include "ember-flame-graph.h"
#include "ember-format.h"
#include "ember-gone-strip.h"
#include "ember-legend-strip.h"

struct _EmberFlamePage
{
  EmberPane parent_instance;
  GtkStack *stack;
  AdwStatusPage *empty_page;
  EmberFlameGraph *graph;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  GtkLabel *match_label;
  GMenu *flame_menu;
  EmberGoneStrip *gone_strip;
  EmberLegendStrip *legend;
  GtkToggleButton *flip_button;
  guint8 *matches;
};

G_DEFINE_FINAL_TYPE (EmberFlamePage, ember_flame_page, EMBER_TYPE_PANE)

/* Returns: the side whose costs are the widths. */
static EmberProfile *
profile_of (EmberFlamePage *self)
{
  const EmberComparison *comparison = ember_document_get_comparison (ember_pane_get_document (self));

  return comparison != NULL && gtk_toggle_button_get_active (self->flip_button)
             ? comparison->profiles[EMBER_BASELINE]
             : ember_pane_get_profile (self);
}

static void
show_matched_share (EmberFlamePage *self)
{
  const EmberProfile *profile = profile_of (self);
  EmberCost cost = self->matches != NULL ? ember_profile_measure (profile, self->matches) : (EmberCost){ 0 };
  g_autofree char *value = ember_format_value (profile->unit, cost.weight);
  g_autofree char *share = ember_format_share (ember_profile_share (profile, cost.weight));
  /* Translators: the result of a search, such as "Matches 2.1 s, 62% of the selection". */
  g_autofree char *text = g_strdup_printf (_ ("Matches %s, %s of the selection"), value, share);

  gtk_label_set_text (self->match_label, self->matches == NULL ? ""
                                         : cost.weight > 0     ? text
                                                               : _ ("No matches"));
}

static void
on_search_changed (EmberFlamePage *self)
{
  const char *text = gtk_editable_get_text (self->search_entry);
  G_GNUC_UNUSED g_autofree guint8 *previous = self->matches;

  self->matches =
      text[0] != '\0' ? ember_symbol_table_search (ember_pane_get_profile (self)->tree->symbols, text) : NULL;
  ember_flame_graph_set_matches (self->graph, self->matches);
  show_matched_share (self);
}

static void
step_through_matches (EmberFlamePage *self, int direction)
{
  EmberSelection *selection = ember_pane_get_selection (self);
  guint32 symbol = 0;

  /* The entry reports its changes after a delay, which a quick Enter beats. */
  on_search_changed (self);
  if (self->matches != NULL)
    symbol = ember_hot_spots_step (ember_pane_get_profile (self), self->matches,
                                   ember_selection_get_focus (selection)->symbol, direction);
  if (symbol != 0)
    ember_selection_set_focus (selection, &(EmberFocus){ symbol });
}

static void
on_step_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  step_through_matches (EMBER_FLAME_PAGE (widget), g_str_equal (name, "search.next") ? 1 : -1);
}

static void
on_search_mode_changed (EmberFlamePage *self)
{
  if (!gtk_search_bar_get_search_mode (self->search_bar))
    gtk_widget_grab_focus (GTK_WIDGET (self->graph));
}

void
ember_flame_page_start_search (EmberFlamePage *self)
{
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
}

static void
show_graph (EmberPane *pane)
{
  EmberFlamePage *self = EMBER_FLAME_PAGE (pane);
  const EmberAnswer *answer = ember_document_get_answer (ember_pane_get_document (self));

  ember_flame_graph_show (self->graph, profile_of (self), ember_pane_get_selection (self));
  ember_gone_strip_show (self->gone_strip, answer->profile, answer->gone);
  ember_legend_strip_set_of_changes (self->legend, answer->comparison != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->flip_button), answer->comparison != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "flame.flip", answer->comparison != NULL);
  gtk_stack_set_visible_child_name (
      self->stack, ember_pane_explain_emptiness (self, self->empty_page) ? "empty" : "graph");
  on_search_changed (self);
}

static void
on_flip_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  GtkToggleButton *button = EMBER_FLAME_PAGE (widget)->flip_button;

  gtk_toggle_button_set_active (button, !gtk_toggle_button_get_active (button));
}

static void
show_focus (EmberPane *pane)
{
  ember_flame_graph_reveal_focus (EMBER_FLAME_PAGE (pane)->graph);
}

static gboolean
ember_flame_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (EMBER_FLAME_PAGE (widget)->graph));
}

static void
ember_flame_page_finalize (GObject *object)
{
  g_free (EMBER_FLAME_PAGE (object)->matches);
  G_OBJECT_CLASS (ember_flame_page_parent_class)->finalize (object);
}

static void
ember_flame_page_class_init (EmberFlamePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_flame_page_finalize;
  widget_class->grab_focus = ember_flame_page_grab_focus;
  EMBER_PANE_CLASS (klass)->show_profile = show_graph;
  EMBER_PANE_CLASS (klass)->show_scope = show_graph;
  EMBER_PANE_CLASS (klass)->show_focus = show_focus;

  g_type_ensure (EMBER_TYPE_FLAME_GRAPH);
  g_type_ensure (EMBER_TYPE_GONE_STRIP);
  g_type_ensure (EMBER_TYPE_LEGEND_STRIP);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-flame-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, empty_page);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, graph);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, search_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, search_entry);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, match_label);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, flame_menu);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, gone_strip);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, legend);
  gtk_widget_class_bind_template_child (widget_class, EmberFlamePage, flip_button);
  gtk_widget_class_bind_template_callback (widget_class, show_graph);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_mode_changed);
  gtk_widget_class_install_action (widget_class, "flame.flip", NULL, on_flip_action);
  gtk_widget_class_install_action (widget_class, "search.next", NULL, on_step_action);
  gtk_widget_class_install_action (widget_class, "search.previous", NULL, on_step_action);
}

static void
ember_flame_page_init (EmberFlamePage *self)
{
  g_autoptr (GMenuModel) frame_menu = ember_frame_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  g_menu_append_section (self->flame_menu, NULL, frame_menu);
  ember_stack_conceal_hidden_pages (self->stack);
  ember_name_close_button (self->search_bar);
  gtk_search_bar_connect_entry (self->search_bar, self->search_entry);
}
