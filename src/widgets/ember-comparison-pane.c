#include "ember-comparison-pane.h"

#include <glib/gi18n.h>

#include "compare/ember-change-list.h"
#include "compare/ember-change-words.h"
#include "compare/ember-scoreboard.h"
#include "ember-rows.h"

#define METHOD_LIMIT 5

typedef struct
{
  EmberComparison *charged; /* with foreign code charged to the user's */
  GArray *methods;
  EmberScoreboard scoreboard;
} Outcome;

struct _EmberComparisonPane
{
  EmberPane parent_instance;
  GtkLabel *verdict;
  GtkLabel *basis;
  GtkListBox *regressions;
  GtkListBox *improvements;
  GtkWidget *no_changes;
  GtkGrid *scores;
  GtkLabel *unknown;
  EmberWorker *judge;
  Outcome *outcome; /* the rows point into it */
};

G_DEFINE_FINAL_TYPE (EmberComparisonPane, ember_comparison_pane, EMBER_TYPE_PANE)

static void
outcome_free (gpointer data)
{
  Outcome *outcome = data;

  g_array_unref (outcome->methods);
  ember_comparison_unref (outcome->charged);
  g_free (outcome);
}

static gpointer
make_outcome (gpointer comparison, GCancellable *cancellable, GError **error)
{
  EmberShape shape = ((const EmberComparison *) comparison)->profiles[EMBER_CURRENT]->query.shape;
  Outcome *outcome = g_new0 (Outcome, 1);

  shape.frames = EMBER_FRAMES_MINE;
  outcome->charged = ember_comparison_reshape (comparison, shape);
  outcome->methods = ember_changes_of_symbols (outcome->charged);
  outcome->scoreboard = ember_scoreboard_compute (comparison);
  return outcome;
}

static int
show_methods (GtkListBox *list, const Outcome *outcome, int sign)
{
  const EmberProfile *profile = outcome->charged->profiles[EMBER_CURRENT];
  EmberRows rows = { list };

  for (guint i = 0; i < outcome->methods->len && rows.n_rows < METHOD_LIMIT; i++)
    {
      const EmberChangeRow *method = &g_array_index (outcome->methods, EmberChangeRow, i);

      if (method->self.is_significant && ember_change_delta (&method->self) * sign > 0)
        ember_rows_add_symbol (
            &rows, ember_profile_symbol (profile, method->id), method->id,
            (EmberCellContent){ ember_change_describe (profile->unit, profile->scales.per, &method->self),
                                NULL, TRUE });
    }
  ember_rows_finish (&rows);
  return rows.n_rows;
}

/* @texts end in NULL. The first and the last are words, and those between are numbers. */
static void
add_line (GtkGrid *grid, int row, const char *const *texts, const char *style)
{
  for (int column = 0; texts[column] != NULL; column++)
    {
      gboolean is_number = column > 0 && texts[column + 1] != NULL;
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", texts[column], "xalign",
                                       is_number ? 1.0 : 0.0, "hexpand", column == 0, "ellipsize",
                                       column == 0 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);

      gtk_widget_add_css_class (label, "numeric");
      if (row == 0 || column > EMBER_ORDER_AFTER)
        gtk_widget_add_css_class (label, style);
      gtk_grid_attach (grid, label, column, row, 1, 1);
    }
}

static void
show_scores (EmberComparisonPane *self, const EmberScoreboard *scoreboard)
{
  g_autoptr (GString) unknown = g_string_new (NULL);
  g_autofree char *sentence = NULL;
  int row = 0;

  ember_grid_clear (self->scores);
  add_line (self->scores, row++,
            (const char *[]){ _ ("Scorecard"), _ ("Baseline"), _ ("Current"), _ ("Δ"), _ ("Δ%"), "", NULL },
            "heading");
  for (const EmberScore *score = scoreboard->scores; score < scoreboard->scores + EMBER_N_SCORES; score++)
    {
      g_autofree char *label = ember_score_dup_label (score);
      g_auto (GStrv) numbers = ember_change_dup_columns (score->unit, score->per, &score->change);

      if (ember_score_is_known (score))
        add_line (self->scores, row++,
                  (const char *[]){ label, numbers[0], numbers[1], numbers[2], numbers[3],
                                    ember_score_get_verdict (score), NULL },
                  score->verdict > 0   ? "error"
                  : score->verdict < 0 ? "success"
                                       : "dim-label");
      else
        g_string_append_printf (unknown, "%s%s", unknown->len > 0 ? ", " : "", score->label);
    }
  /* Translators: %s is a list of the scorecard's lines. */
  sentence = g_strdup_printf (_ ("Not recorded on both sides: %s."), unknown->str);
  gtk_label_set_text (self->unknown, sentence);
  gtk_widget_set_visible (GTK_WIDGET (self->unknown), unknown->len > 0);
}

static void
show_outcome (gpointer owner, gpointer result, const GError *error)
{
  EmberComparisonPane *self = owner;
  Outcome *outcome = result;
  g_autofree char *verdict = ember_scoreboard_dup_verdict (&outcome->scoreboard);
  g_autofree char *basis = ember_comparison_dup_basis (outcome->charged);
  int n_changes =
      show_methods (self->regressions, outcome, 1) + show_methods (self->improvements, outcome, -1);

  gtk_label_set_text (self->verdict, verdict);
  gtk_label_set_text (self->basis, basis);
  gtk_widget_set_visible (self->no_changes, n_changes == 0);
  show_scores (self, &outcome->scoreboard);
  g_clear_pointer (&self->outcome, outcome_free);
  self->outcome = outcome;
}

static const EmberWork judging = { make_outcome, show_outcome, (GDestroyNotify) ember_comparison_unref,
                                   outcome_free };

static void
show_profile (EmberPane *pane)
{
  EmberComparison *comparison = ember_document_get_comparison (ember_pane_get_document (pane));

  if (comparison != NULL)
    ember_worker_submit (EMBER_COMPARISON_PANE (pane)->judge, ember_comparison_ref (comparison));
}

/* A hidden pane is not asked to catch up, so it watches for itself. */
static void
update_visibility (GtkWidget *widget)
{
  gtk_widget_set_visible (widget, ember_document_get_comparison (ember_pane_get_document (widget)) != NULL);
}

static void
attach (EmberPane *pane)
{
  EMBER_COMPARISON_PANE (pane)->judge = ember_pane_hire (pane, &judging);
  g_signal_connect_object (ember_pane_get_document (pane), "profile-changed", G_CALLBACK (update_visibility),
                           pane, G_CONNECT_SWAPPED);
}

static void
ember_comparison_pane_finalize (GObject *object)
{
  EmberComparisonPane *self = EMBER_COMPARISON_PANE (object);

  g_clear_pointer (&self->outcome, outcome_free);
  G_OBJECT_CLASS (ember_comparison_pane_parent_class)->finalize (object);
}

static void
ember_comparison_pane_class_init (EmberComparisonPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_comparison_pane_finalize;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_profile = show_profile;

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-comparison-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberComparisonPane, verdict);
  gtk_widget_class_bind_template_child (widget_class, EmberComparisonPane, basis);
  gtk_widget_class_bind_template_child (widget_class, EmberComparisonPane, regressions);
  gtk_widget_class_bind_template_child (widget_class, EmberComparisonPane, improvements);
  gtk_widget_class_bind_template_child (widget_class, EmberComparisonPane, no_changes);
  gtk_widget_class_bind_template_child (widget_class, EmberComparisonPane, scores);
  gtk_widget_class_bind_template_child (widget_class, EmberComparisonPane, unknown);
}

static void
ember_comparison_pane_init (EmberComparisonPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
