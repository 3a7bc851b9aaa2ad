#include "ember-scope-bar.h"

#include <glib/gi18n.h>

#include "ember-filter-actions.h"
#include "ember-filter-chips.h"
#include "ember-filter-entry.h"
#include "ember-filter-set-list.h"
#include "ember-format.h"
#include "ember-namespace-tree.h"
#include "ember-vocabulary.h"

struct _EmberScopeBar
{
  EmberPane parent_instance;
  GtkMenuButton *metric_button;
  GMenu *metric_menu;
  GtkButton *range_chip;
  GtkButton *threads_chip;
  GtkButton *type_chip;
  GtkLabel *total_label;
  GtkButton *waiting_button;
};

G_DEFINE_FINAL_TYPE (EmberScopeBar, ember_scope_bar, EMBER_TYPE_PANE)

/* Those that the trace lacks are offered too, and lead to how they are recorded. */
static const char *const offered_metrics[] = { "active", "wall", "alloc", "lock", "wait", "exceptions" };

/* Takes over @text, which is NULL to hide the chip. */
static void
show_chip (GtkButton *chip, char *text)
{
  gtk_widget_set_visible (GTK_WIDGET (chip), text != NULL);
  if (text != NULL)
    {
      gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (gtk_button_get_child (chip))), text);
      gtk_accessible_update_property (GTK_ACCESSIBLE (chip), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
    }
  g_free (text);
}

static void
show_scope (EmberPane *pane)
{
  EmberScopeBar *self = EMBER_SCOPE_BAR (pane);
  const EmberTrace *trace = ember_pane_get_trace (self);
  const EmberQuery *query = ember_selection_get_query (ember_pane_get_selection (self));

  gtk_menu_button_set_label (self->metric_button,
                             ember_metric_describe (ember_trace_get_metric_name (trace, query)).label);
  show_chip (self->range_chip, ember_range_is_whole (query->range)
                                   ? NULL
                                   : ember_format_range (ember_trace_clamp (trace, query->range)));
  show_chip (self->threads_chip,
             query->threads != NULL ? ember_query_dup_threads_label (trace, query) : NULL);
  show_chip (self->type_chip,
             query->object_type != 0
                 ? g_strdup (ember_index_object_type (trace->index, query->object_type)->label)
                 : NULL);
}

static char *
describe_total (const EmberProfile *profile, gint64 whole)
{
  g_autofree char *part = ember_format_value (profile->unit, profile->total[0].weight);
  g_autofree char *all = ember_format_value (profile->unit, whole);
  g_autofree char *share = ember_format_share ((double) profile->total[0].weight / (double) MAX (whole, 1));

  if (profile->series == NULL)
    return g_strdup (_ ("not recorded"));
  if (profile->total[0].weight == whole)
    return g_steal_pointer (&part);
  /* Translators: the selection's part of the whole trace, such as "3.4 s of 22.9 s, 15%". */
  return g_strdup_printf (_ ("%s of %s, %s"), part, all, share);
}

static void
show_profile (EmberPane *pane)
{
  EmberScopeBar *self = EMBER_SCOPE_BAR (pane);
  EmberDocument *document = ember_pane_get_document (self);
  g_autofree char *total =
      describe_total (ember_document_get_profile (document), ember_document_get_answer (document)->whole);
  g_autofree char *waiting = ember_format_duration (ember_document_get_answer (document)->waiting);
  /* Translators: %s is a length of time, such as "49 s". */
  g_autofree char *label = g_strdup_printf (_ ("%s of waiting left out"), waiting);

  gtk_label_set_text (self->total_label, total);
  gtk_label_set_text (GTK_LABEL (gtk_button_get_child (self->waiting_button)), label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->waiting_button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  gtk_widget_set_visible (GTK_WIDGET (self->waiting_button),
                          ember_document_get_answer (document)->waiting > 0);
}

static void
attach (EmberPane *pane)
{
  const EmberTrace *trace = ember_pane_get_trace (pane);
  gboolean is_only_heap = ember_trace_is_only_heap (trace);

  ember_add_filter_actions (pane);
  gtk_widget_set_visible (GTK_WIDGET (EMBER_SCOPE_BAR (pane)->metric_button), !is_only_heap);
  gtk_widget_set_visible (GTK_WIDGET (EMBER_SCOPE_BAR (pane)->total_label), !is_only_heap);
  for (guint i = 0; i < trace->metrics->len; i++)
    {
      const char *name = ((const EmberSeries *) g_ptr_array_index (trace->metrics, i))->name;
      /* An underscore in a menu would be a mnemonic. */
      g_autoptr (GString) label = g_string_new (ember_metric_describe (name).label);
      g_autoptr (GMenuItem) item = NULL;

      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "trace.metric", "s", name);
      g_menu_append_item (EMBER_SCOPE_BAR (pane)->metric_menu, item);
    }
  for (gsize i = 0; !trace->index->facts.is_foreign && i < G_N_ELEMENTS (offered_metrics); i++)
    {
      const char *label = ember_metric_describe (offered_metrics[i]).label;
      /* Translators: %s is a metric that the trace does not have, such as "Lock wait". */
      g_autofree char *absent = g_strdup_printf (_ ("%s (not recorded)"), label);
      g_autofree char *action = g_strconcat ("trace.metric::", offered_metrics[i], NULL);

      if (ember_trace_find_metric (trace, offered_metrics[i]) == NULL)
        g_menu_append (EMBER_SCOPE_BAR (pane)->metric_menu, absent, action);
    }
}

static void
ember_scope_bar_class_init (EmberScopeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberPaneClass *pane_class = EMBER_PANE_CLASS (klass);

  pane_class->attach = attach;
  pane_class->show_scope = show_scope;
  pane_class->show_profile = show_profile;

  g_type_ensure (EMBER_TYPE_FILTER_CHIPS);
  g_type_ensure (EMBER_TYPE_FILTER_ENTRY);
  g_type_ensure (EMBER_TYPE_FILTER_SET_LIST);
  g_type_ensure (EMBER_TYPE_NAMESPACE_TREE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-scope-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberScopeBar, metric_button);
  gtk_widget_class_bind_template_child (widget_class, EmberScopeBar, metric_menu);
  gtk_widget_class_bind_template_child (widget_class, EmberScopeBar, range_chip);
  gtk_widget_class_bind_template_child (widget_class, EmberScopeBar, threads_chip);
  gtk_widget_class_bind_template_child (widget_class, EmberScopeBar, type_chip);
  gtk_widget_class_bind_template_child (widget_class, EmberScopeBar, total_label);
  gtk_widget_class_bind_template_child (widget_class, EmberScopeBar, waiting_button);
}

static void
ember_scope_bar_init (EmberScopeBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
