#include "ember-filter-actions.h"

#include "ember-ownership.h"
#include "ember-query-terms.h"
#include "ember-reopen.h"

static const char *const grouping_names[EMBER_N_GROUPINGS] = { "method", "signature", "type", "namespace",
                                                               "module" };
static const char *const action_names[EMBER_N_TERM_ACTIONS] = { "keep", "drop", "fold", "from" };

static EmberQuery
copy_query (gpointer pane)
{
  return ember_query_copy (ember_selection_get_query (ember_pane_get_selection (pane)));
}

/* Returns: the position of the string @name among @names, or 0. */
static guint
find_name (const char *const *names, guint n_names, GVariant *name)
{
  while (--n_names > 0 && !g_str_equal (names[n_names], g_variant_get_string (name, NULL)))
    continue;
  return n_names;
}

static const EmberSymbol *
focused_symbol (gpointer pane)
{
  return ember_profile_symbol (ember_pane_get_profile (pane),
                               ember_selection_get_focus (ember_pane_get_selection (pane))->symbol);
}

static void
add_terms (gpointer pane, const char *terms)
{
  g_auto (EmberQuery) query = copy_query (pane);
  g_autoptr (GError) error = NULL;

  if (ember_query_add_terms (&query, ember_pane_get_trace (pane), terms, &error))
    ember_selection_set_query (ember_pane_get_selection (pane), &query);
  else
    ember_show_toast (pane, error->message);
}

static void
on_filter (GSimpleAction *action, GVariant *terms, gpointer pane)
{
  add_terms (pane, g_variant_get_string (terms, NULL));
}

static void
on_filter_focus (GSimpleAction *action, GVariant *name, gpointer pane)
{
  static const EmberSubject subjects[EMBER_N_GROUPINGS] = { EMBER_SUBJECT_METHOD, EMBER_SUBJECT_METHOD,
                                                            EMBER_SUBJECT_TYPE, EMBER_SUBJECT_NAMESPACE,
                                                            EMBER_SUBJECT_MODULE };
  g_autofree char *term = ember_term_spell (find_name (action_names, EMBER_N_TERM_ACTIONS, name),
                                            subjects[ember_pane_get_profile (pane)->query.shape.grouping],
                                            focused_symbol (pane)->name);

  add_terms (pane, term);
}

static void
on_fold_namespace (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  g_autofree char *term =
      ember_term_spell (EMBER_TERM_FOLD, EMBER_SUBJECT_NAMESPACE, focused_symbol (pane)->name_space);

  add_terms (pane, term);
}

static void
on_change_term (GSimpleAction *action, GVariant *position, gpointer pane)
{
  g_auto (EmberQuery) query = copy_query (pane);
  g_autoptr (EmberFilter) filter = query.filter;
  guint term = g_variant_get_uint32 (position);

  if (term >= ember_filter_count (filter))
    query.filter = ember_filter_ref (filter);
  else if (g_str_equal (g_action_get_name (G_ACTION (action)), "toggle-term"))
    query.filter = ember_filter_toggle (filter, term);
  else
    query.filter = ember_filter_remove (filter, term);
  ember_selection_set_query (ember_pane_get_selection (pane), &query);
}

static void
on_clear_filter (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  g_auto (EmberQuery) query = copy_query (pane);

  g_clear_pointer (&query.filter, ember_filter_unref);
  ember_selection_set_query (ember_pane_get_selection (pane), &query);
}

static void
on_group (GSimpleAction *action, GVariant *name, gpointer pane)
{
  g_auto (EmberQuery) query = copy_query (pane);

  query.shape.grouping = find_name (grouping_names, EMBER_N_GROUPINGS, name);
  ember_selection_set_query (ember_pane_get_selection (pane), &query);
}

static void
on_collapse_recursion (GSimpleAction *action, GVariant *is_on, gpointer pane)
{
  g_auto (EmberQuery) query = copy_query (pane);

  query.shape.collapses_recursion = g_variant_get_boolean (is_on);
  ember_selection_set_query (ember_pane_get_selection (pane), &query);
}

static void
on_correct_ownership (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  const char *name = g_action_get_name (G_ACTION (action));
  const EmberSymbol *symbol = g_str_equal (name, "reset-ownership") ? NULL : focused_symbol (pane);
  g_autoptr (GError) error = NULL;

  if (ember_ownership_correct (ember_pane_get_trace (pane)->index, symbol, g_str_equal (name, "mark-mine"),
                               &error))
    ember_pane_reopen (pane);
  else
    ember_show_toast (pane, error->message);
}

static const GActionEntry entries[] = {
  { "filter", on_filter, "s" },
  { "filter-focus", on_filter_focus, "s" },
  { "fold-namespace", on_fold_namespace },
  { "toggle-term", on_change_term, "u" },
  { "remove-term", on_change_term, "u" },
  { "clear-filter", on_clear_filter },
  { "group", NULL, "s", "'method'", on_group },
  { "collapse-recursion", NULL, NULL, "false", on_collapse_recursion },
  { "mark-mine", on_correct_ownership },
  { "mark-foreign", on_correct_ownership },
  { "reset-ownership", on_correct_ownership },
};

static void
follow_selection (EmberPane *pane)
{
  EmberSelection *selection = ember_pane_get_selection (pane);
  const EmberQuery *query = ember_selection_get_query (selection);
  const EmberSymbol *symbol =
      ember_selection_get_focus (selection)->symbol != 0 ? focused_symbol (pane) : NULL;

  g_simple_action_set_state (ember_pane_find_action (pane, "group"),
                             g_variant_new_string (grouping_names[query->shape.grouping]));
  g_simple_action_set_state (ember_pane_find_action (pane, "collapse-recursion"),
                             g_variant_new_boolean (query->shape.collapses_recursion));
  g_simple_action_set_enabled (ember_pane_find_action (pane, "clear-filter"), query->filter != NULL);
  g_simple_action_set_enabled (ember_pane_find_action (pane, "filter-focus"), symbol != NULL);
  g_simple_action_set_enabled (ember_pane_find_action (pane, "fold-namespace"),
                               symbol != NULL && symbol->name_space[0] != '\0');
  g_simple_action_set_enabled (ember_pane_find_action (pane, "mark-mine"),
                               symbol != NULL && symbol->owner != EMBER_OWNER_MINE);
  g_simple_action_set_enabled (ember_pane_find_action (pane, "mark-foreign"),
                               symbol != NULL && symbol->owner == EMBER_OWNER_MINE);
}

void
ember_add_filter_actions (EmberPane *pane)
{
  EmberSelection *selection = ember_pane_get_selection (pane);

  ember_pane_add_actions (pane, entries, G_N_ELEMENTS (entries));
  g_signal_connect_object (selection, "scope-changed", G_CALLBACK (follow_selection), pane,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (selection, "focus-changed", G_CALLBACK (follow_selection), pane,
                           G_CONNECT_SWAPPED);
  follow_selection (pane);
}

GMenuModel *
ember_frame_menu_new (void)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (EMBER_RESOURCE_PATH "ember-frame-menu.ui");

  return G_MENU_MODEL (g_object_ref (gtk_builder_get_object (builder, "menu")));
}
