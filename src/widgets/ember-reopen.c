#include "ember-reopen.h"

#include "ember-query-terms.h"

char *
ember_basis_dup_text (EmberBasis basis)
{
  char before[G_ASCII_DTOSTR_BUF_SIZE];
  char after[G_ASCII_DTOSTR_BUF_SIZE];

  if (basis.per != EMBER_PER_OPERATION)
    return g_strdup (basis.per != EMBER_PER_DEFAULT ? ember_per_get_name (basis.per) : "");
  return g_strjoin (":", g_ascii_dtostr (before, sizeof before, basis.operations[EMBER_BASELINE]),
                    g_ascii_dtostr (after, sizeof after, basis.operations[EMBER_CURRENT]), NULL);
}

/* Returns: (transfer floating): the parameter of "trace.compare-with". */
static GVariant *
describe_baseline (GFile **files, guint n_files, const char *terms, EmberBasis basis)
{
  g_auto (GStrv) uris = g_new0 (char *, n_files + 1);
  g_autofree char *per = ember_basis_dup_text (basis);

  for (guint i = 0; i < n_files; i++)
    uris[i] = g_file_get_uri (files[i]);
  return g_variant_new ("(^asss)", uris, terms, per);
}

/* @baseline is nullable. */
static void
replace_tab (EmberPane *pane, GFile *file, const char *terms, GVariant *baseline)
{
  static const char *const states[] = { "metric", "group", "page" };
  static const char *const switches[] = { "my-code", "collapse-recursion", "invert" };
  g_autoptr (GVariantBuilder) steps = g_variant_builder_new (G_VARIANT_TYPE ("a(smv)"));
  g_autofree char *uri = g_file_get_uri (file);

  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    {
      g_autoptr (GVariant) state = g_action_get_state (G_ACTION (ember_pane_find_action (pane, states[i])));

      g_variant_builder_add (steps, "(smv)", states[i], state);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    {
      g_autoptr (GVariant) state = g_action_get_state (G_ACTION (ember_pane_find_action (pane, switches[i])));

      if (g_variant_get_boolean (state))
        g_variant_builder_add (steps, "(smv)", switches[i], NULL);
    }
  g_variant_builder_add (steps, "(smv)", "filter", g_variant_new_string (terms));
  if (baseline != NULL)
    g_variant_builder_add (steps, "(smv)", "compare-with", baseline);
  gtk_widget_activate_action (GTK_WIDGET (pane), "win.replace-tab", "(sa(smv))", uri, steps);
}

void
ember_pane_reopen (EmberPane *pane)
{
  EmberDocument *document = ember_pane_get_document (pane);
  const EmberBaseline *baseline = ember_document_get_baseline (document);
  g_autofree char *terms = ember_query_dup_terms (
      ember_pane_get_trace (pane), ember_selection_get_query (ember_pane_get_selection (pane)));

  replace_tab (pane, ember_document_get_file (document), terms,
               baseline != NULL ? describe_baseline ((GFile **) baseline->files->pdata, baseline->files->len,
                                                     baseline->terms, baseline->basis)
                                : NULL);
}

void
ember_pane_swap_sides (EmberPane *pane)
{
  EmberDocument *document = ember_pane_get_document (pane);
  GFile *file = ember_document_get_file (document);
  const EmberBaseline *baseline = ember_document_get_baseline (document);
  const EmberQuery *query = ember_selection_get_query (ember_pane_get_selection (pane));
  g_autofree char *own_terms = ember_query_dup_terms (
      ember_pane_get_trace (pane), &(EmberQuery){ .range = query->range, .threads = query->threads });
  g_autofree char *filter = ember_filter_dup_text (query->filter, FALSE);
  g_autofree char *terms = g_strjoin (" ", filter, baseline->terms, NULL);
  EmberBasis basis = { baseline->basis.per,
                       { baseline->basis.operations[EMBER_CURRENT],
                         baseline->basis.operations[EMBER_BASELINE] } };

  replace_tab (pane, g_ptr_array_index (baseline->files, 0), terms,
               describe_baseline (&file, 1, own_terms, basis));
}
