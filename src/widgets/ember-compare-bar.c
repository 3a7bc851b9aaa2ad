#include "ember-compare-bar.h"

#include <glib/gi18n.h>

#include "compare/ember-change-words.h"
#include "ember-baseline-order.h"
#include "ember-query-terms.h"
#include "ember-reopen.h"
#include "ember-tab.h"
#include "ember-trace-chooser.h"
#include "ember-warnings.h"

struct _EmberCompareBar
{
  EmberPane parent_instance;
  GtkWidget *bar;
  GtkWidget *loading_bar;
  GtkProgressBar *progress;
  GtkLabel *baseline_label;
  GtkLabel *current_label;
  GtkMenuButton *basis_button;
  GtkLabel *basis_label;
  GtkLabel *warning_label;
  GtkPopover *popover;
  GtkEditable *terms_entry;
  GtkSpinButton *operations_before;
  GtkSpinButton *operations_after;
  EmberWorker *opener;
  EmberBaselineOrder *order; /* NULL unless a baseline is being opened */
};

G_DEFINE_FINAL_TYPE (EmberCompareBar, ember_compare_bar, EMBER_TYPE_PANE)

static EmberBaseline *
baseline_of (EmberCompareBar *self)
{
  return ember_document_get_baseline (ember_pane_get_document (self));
}

static void
stop_loading (EmberCompareBar *self)
{
  g_clear_pointer (&self->order, ember_baseline_order_unref);
  gtk_widget_hide (self->loading_bar);
}

static void
on_cancel (EmberCompareBar *self)
{
  ember_worker_cancel (self->opener);
  stop_loading (self);
}

static void
on_opened (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (EmberBaseline) baseline = result;

  stop_loading (owner);
  if (baseline != NULL)
    ember_selection_set_baseline (ember_pane_get_selection (owner), baseline);
  else
    ember_show_problem (owner, _ ("Could Not Open the Baseline"), error->message);
}

static const EmberWork opening = { ember_baseline_order_run, on_opened,
                                   (GDestroyNotify) ember_baseline_order_unref,
                                   (GDestroyNotify) ember_baseline_unref };

static gboolean
show_progress (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  EmberCompareBar *self = user_data;

  if (self->order != NULL)
    gtk_progress_bar_set_fraction (self->progress, ember_baseline_order_get_progress (self->order));
  return self->order != NULL;
}

static void
open_baseline (EmberCompareBar *self, const char *const *uris, const char *terms, EmberBasis basis)
{
  if (uris[0] == NULL)
    return;
  on_cancel (self);
  self->order =
      ember_baseline_order_new (uris, terms, basis, ember_document_get_file (ember_pane_get_document (self)),
                                ember_pane_get_trace (self));
  ember_worker_submit (self->opener, ember_baseline_order_ref (self->order));
  gtk_widget_show (self->loading_bar);
  gtk_widget_add_tick_callback (GTK_WIDGET (self->progress), show_progress, self, NULL);
}

static void
on_choose (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ember_choose_traces (self, _ ("Choose Baseline"), "trace.compare");
}

static void
on_compare (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree const char **uris = g_variant_get_strv (parameter, NULL);

  open_baseline (self, uris, "", (EmberBasis){ 0 });
}

static void
on_compare_with (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree const char **uris = NULL;
  EmberBasis basis;
  const char *terms;
  const char *per;

  g_variant_get (parameter, "(^a&s&s&s)", &uris, &terms, &per);
  open_baseline (self, uris, terms, ember_basis_parse (per, &basis, NULL) ? basis : (EmberBasis){ 0 });
}

/* Ranges seldom have the same length, so costs are per second unless requests give a better basis. */
static void
on_range_as_baseline (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const EmberTrace *trace = ember_pane_get_trace (self);
  EmberRange range = ember_selection_get_query (ember_pane_get_selection (self))->range;
  g_autofree char *terms = ember_query_dup_terms (trace, &(EmberQuery){ .range = range });
  g_autofree char *uri = g_file_get_uri (ember_document_get_file (ember_pane_get_document (self)));

  open_baseline (
      self, (const char *[]){ uri, NULL }, terms,
      (EmberBasis){ trace->spans[EMBER_SPAN_REQUEST]->len > 0 ? EMBER_PER_DEFAULT : EMBER_PER_SECOND });
  ember_show_toast (self, _ ("Now drag across the range to compare with it"));
}

static void
amend (EmberCompareBar *self, const char *terms, EmberBasis basis)
{
  g_autoptr (EmberBaseline) amended =
      ember_baseline_new (baseline_of (self)->runs, baseline_of (self)->files, terms, basis);

  gtk_popover_popdown (self->popover);
  ember_selection_set_baseline (ember_pane_get_selection (self), amended);
}

static void
on_per (GSimpleAction *action, GVariant *name, gpointer user_data)
{
  EmberCompareBar *self = user_data;
  EmberBasis basis;

  if (!ember_basis_parse (g_variant_get_string (name, NULL), &basis, NULL))
    {
      gtk_spin_button_update (self->operations_before);
      gtk_spin_button_update (self->operations_after);
      basis = (EmberBasis){ EMBER_PER_OPERATION,
                            { gtk_spin_button_get_value (self->operations_before),
                              gtk_spin_button_get_value (self->operations_after) } };
    }
  amend (self, baseline_of (self)->terms, basis);
}

static void
on_terms_activated (EmberCompareBar *self)
{
  const char *terms = gtk_editable_get_text (self->terms_entry);
  g_autoptr (GError) error = NULL;

  if (ember_baseline_check_terms (terms, &error))
    amend (self, terms, baseline_of (self)->basis);
  else
    ember_show_toast (self, error->message);
}

static void
on_swap (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ember_pane_swap_sides (self);
}

static void
on_clear (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ember_selection_set_baseline (ember_pane_get_selection (self), NULL);
}

static const GActionEntry entries[] = {
  { "choose-baseline", on_choose },
  { "compare", on_compare, "as" },
  { "compare-with", on_compare_with, "(asss)" },
  { "range-as-baseline", on_range_as_baseline },
  { "per", on_per, "s", "''" },
  { "swap", on_swap },
  { "clear-baseline", on_clear },
};

static void
show_scope (EmberPane *pane)
{
  EmberCompareBar *self = EMBER_COMPARE_BAR (pane);
  const EmberBaseline *baseline = baseline_of (self);
  g_autofree char *label = baseline != NULL ? ember_baseline_dup_label (baseline) : NULL;

  g_simple_action_set_enabled (
      ember_pane_find_action (self, "range-as-baseline"),
      !ember_range_is_whole (ember_selection_get_query (ember_pane_get_selection (self))->range));
  g_simple_action_set_enabled (ember_pane_find_action (self, "swap"),
                               baseline != NULL && baseline->runs->len == 1);
  g_simple_action_set_enabled (ember_pane_find_action (self, "per"), baseline != NULL);
  g_simple_action_set_enabled (ember_pane_find_action (self, "clear-baseline"), baseline != NULL);
  gtk_widget_set_visible (self->bar, baseline != NULL);
  if (baseline == NULL)
    return;
  gtk_label_set_text (self->baseline_label, label);
  gtk_editable_set_text (self->terms_entry, baseline->terms);
}

/* Returns: (transfer full) (nullable): the worst that the baseline has lost. */
static char *
describe_loss (const EmberBaseline *baseline)
{
  for (guint i = 0; baseline != NULL && i < baseline->runs->len; i++)
    {
      g_autoptr (GArray) warnings = ember_trace_list_warnings (g_ptr_array_index (baseline->runs, i));
      const EmberWarning *worst = (const EmberWarning *) warnings->data;

      if (warnings->len > 0 && worst->is_data_loss)
        /* Translators: %s is a sentence on what a trace has lost. */
        return g_strdup_printf (_ ("In the baseline: %s"), worst->problem);
    }
  return NULL;
}

static gboolean
compares_heaps (EmberCompareBar *self)
{
  const EmberTrace *trace = ember_pane_get_trace (self);

  return baseline_of (self) != NULL && ember_trace_is_only_heap (trace) &&
         ember_baseline_get_trace (baseline_of (self))->index->heaps->len > 0;
}

static void
show_profile (EmberPane *pane)
{
  EmberCompareBar *self = EMBER_COMPARE_BAR (pane);
  const EmberAnswer *answer = ember_document_get_answer (ember_pane_get_document (self));
  const EmberComparison *comparison = answer->comparison;
  g_autofree char *basis = comparison != NULL ? ember_comparison_dup_basis (comparison) : g_strdup ("");
  g_autofree char *warning = answer->refusal != NULL && !compares_heaps (self)
                                 ? g_strdup (answer->refusal->message)
                                 : describe_loss (baseline_of (self));

  if (warning == NULL && comparison != NULL)
    warning = ember_comparison_dup_imbalance (comparison);
  gtk_label_set_text (self->warning_label, warning != NULL ? warning : "");
  gtk_widget_set_visible (GTK_WIDGET (self->warning_label), warning != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->basis_button), !compares_heaps (self));
  gtk_label_set_text (self->basis_label, basis);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->basis_label), basis);
  gtk_menu_button_set_label (self->basis_button,
                             comparison != NULL ? ember_per_get_label (comparison->basis.per) : _ ("Basis"));
  g_simple_action_set_state (
      ember_pane_find_action (self, "per"),
      g_variant_new_string (comparison != NULL ? ember_per_get_name (comparison->basis.per) : ""));
}

static void
attach (EmberPane *pane)
{
  EmberCompareBar *self = EMBER_COMPARE_BAR (pane);
  g_autofree char *name = ember_file_dup_title (ember_document_get_file (ember_pane_get_document (self)));

  self->opener = ember_pane_hire (self, &opening);
  ember_pane_add_actions (self, entries, G_N_ELEMENTS (entries));
  gtk_label_set_text (self->current_label, name);
}

static void
ember_compare_bar_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_COMPARE_BAR (object)->order, ember_baseline_order_unref);
  G_OBJECT_CLASS (ember_compare_bar_parent_class)->finalize (object);
}

static void
ember_compare_bar_class_init (EmberCompareBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_compare_bar_finalize;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_scope = show_scope;
  EMBER_PANE_CLASS (klass)->show_profile = show_profile;

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-compare-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, bar);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, loading_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, progress);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, baseline_label);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, current_label);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, basis_button);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, basis_label);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, warning_label);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, popover);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, terms_entry);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, operations_before);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareBar, operations_after);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel);
  gtk_widget_class_bind_template_callback (widget_class, on_terms_activated);
}

static void
ember_compare_bar_init (EmberCompareBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
