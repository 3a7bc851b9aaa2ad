#include "ember-trace-actions.h"

#include <gtk/gtk.h>

#include "ember-span-list.h"

/* The selection copies what it is given, so a shallow copy will do for making a change. */
static EmberQuery
query_of (gpointer document)
{
  return *ember_selection_get_query (ember_document_get_selection (document));
}

static void
set_query (gpointer document, EmberQuery query)
{
  ember_selection_set_query (ember_document_get_selection (document), &query);
}

static const EmberFocus *
focus_of (gpointer document)
{
  return ember_selection_get_focus (ember_document_get_selection (document));
}

static void
on_step (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  ember_selection_step (ember_document_get_selection (document),
                        g_str_equal (g_action_get_name (G_ACTION (action)), "back") ? -1 : 1);
}

static void
on_metric (GSimpleAction *action, GVariant *name, gpointer document)
{
  EmberQuery query = query_of (document);

  if (g_str_equal (ember_trace_get_metric_name (ember_document_get_trace (document), &query),
                   g_variant_get_string (name, NULL)))
    return;
  query.metric = g_intern_string (g_variant_get_string (name, NULL));
  query.object_type = 0;
  set_query (document, query);
}

static void
on_show_waiting (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  g_autoptr (GVariant) name = g_variant_ref_sink (g_variant_new_string ("wall"));

  on_metric (action, name, document);
}

static void
on_my_code (GSimpleAction *action, GVariant *is_on, gpointer document)
{
  EmberQuery query = query_of (document);

  query.shape.frames = g_variant_get_boolean (is_on) ? EMBER_FRAMES_FOLDED : EMBER_FRAMES_ALL;
  set_query (document, query);
}

static void
on_invert (GSimpleAction *action, GVariant *is_on, gpointer document)
{
  ember_selection_set_zoom (ember_document_get_selection (document),
                            &(EmberZoom){ g_variant_get_boolean (is_on) });
}

static void
on_clear (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  const char *part = g_variant_get_string (parameter, NULL);
  EmberQuery query = query_of (document);

  if (g_str_equal (part, "range"))
    query.range = EMBER_WHOLE_RANGE;
  else if (g_str_equal (part, "threads"))
    query.threads = NULL;
  else
    query.object_type = 0;
  set_query (document, query);
}

static void
on_choose_thread (GSimpleAction *action, GVariant *thread, gpointer document)
{
  g_auto (EmberQuery) query = query_of (document);

  query.threads = NULL;
  ember_query_choose_thread (&query, ember_document_get_trace (document)->index->threads->len,
                             g_variant_get_uint32 (thread), TRUE);
  set_query (document, query);
}

static void
on_focus_method (GSimpleAction *action, GVariant *symbol, gpointer document)
{
  ember_selection_set_focus (ember_document_get_selection (document),
                             &(EmberFocus){ symbol != NULL ? g_variant_get_uint32 (symbol) : 0 });
}

static void
on_use_as_range (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  const EmberFocus *focus = focus_of (document);

  ember_selection_set_range (
      ember_document_get_selection (document),
      ember_span_get_range (focus->span != NULL ? focus->span : &(EmberSpan){ focus->event.time }));
}

static void
on_copy (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  const EmberFocus *focus = focus_of (document);
  g_autofree char *text = NULL;

  if (focus->span != NULL)
    text = g_strdup (ember_trace_get_string (ember_document_get_trace (document), focus->span->name));
  else if (focus->event.type != NULL)
    text = ember_event_type_dup_name (focus->event.type);
  else
    text = g_strdup (ember_profile_symbol (ember_document_get_profile (document), focus->symbol)->name);
  gdk_clipboard_set_text (gdk_display_get_clipboard (gdk_display_get_default ()), text);
}

static const GActionEntry entries[] = {
  { "back", on_step },
  { "forward", on_step },
  { "metric", NULL, "s", "''", on_metric },
  { "show-waiting", on_show_waiting },
  { "my-code", NULL, NULL, "false", on_my_code },
  { "invert", NULL, NULL, "false", on_invert },
  { "clear", on_clear, "s" },
  { "choose-thread", on_choose_thread, "u" },
  { "focus-method", on_focus_method, "u" },
  { "clear-focus", on_focus_method },
  { "use-as-range", on_use_as_range },
  { "copy-name", on_copy },
};

static GSimpleAction *
find (GActionMap *map, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (map, name));
}

static void
follow_selection (GActionMap *map, EmberSelection *selection)
{
  const EmberTrace *trace = ember_document_get_trace (g_object_get_data (G_OBJECT (map), "document"));
  const EmberQuery *query = ember_selection_get_query (selection);
  const EmberFocus *focus = ember_selection_get_focus (selection);
  gboolean has_event = focus->span != NULL || focus->event.type != NULL;

  g_simple_action_set_enabled (find (map, "back"), ember_selection_can_step (selection, -1));
  g_simple_action_set_enabled (find (map, "forward"), ember_selection_can_step (selection, 1));
  g_simple_action_set_enabled (find (map, "use-as-range"), has_event);
  g_simple_action_set_enabled (find (map, "copy-name"), has_event || focus->symbol != 0);
  g_simple_action_set_enabled (find (map, "clear-focus"), has_event || focus->symbol != 0);
  g_simple_action_set_state (find (map, "metric"),
                             g_variant_new_string (ember_trace_get_metric_name (trace, query)));
  g_simple_action_set_state (find (map, "my-code"),
                             g_variant_new_boolean (query->shape.frames != EMBER_FRAMES_ALL));
  g_simple_action_set_state (find (map, "invert"),
                             g_variant_new_boolean (ember_selection_get_zoom (selection)->is_inverted));
}

void
ember_add_selection_actions (GActionMap *map, EmberDocument *document)
{
  EmberSelection *selection = ember_document_get_selection (document);

  g_object_set_data (G_OBJECT (map), "document", document);
  g_action_map_add_action_entries (map, entries, G_N_ELEMENTS (entries), document);
  g_signal_connect_object (selection, "scope-changed", G_CALLBACK (follow_selection), map, G_CONNECT_SWAPPED);
  g_signal_connect_object (selection, "focus-changed", G_CALLBACK (follow_selection), map, G_CONNECT_SWAPPED);
  follow_selection (map, selection);
}
