/* What “dotnet-counters collect --format json” writes. */

#include <glib/gi18n.h>
#include <math.h>

#include "counters/counters-table.h"
#include "ember-importers.h"

static gboolean
read_event (EmberJson *json, CountersTable *table, GError **error)
{
  g_autofree char *timestamp = g_strdup ("");
  g_autofree char *provider = g_strdup ("");
  g_autofree char *name = g_strdup ("");
  g_autofree char *tags = g_strdup ("");
  g_autofree char *tagged = NULL;
  double value = NAN;

  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    if (g_str_equal (key, "value"))
      value = ember_json_read_double (json);
    else
      ember_json_take_text (json, g_str_equal (key, "timestamp")  ? &timestamp
                                  : g_str_equal (key, "provider") ? &provider
                                  : g_str_equal (key, "name")     ? &name
                                  : g_str_equal (key, "tags")     ? &tags
                                                                  : NULL);
  tagged = tags[0] != '\0' ? g_strdup_printf ("%s[%s]", name, tags) : g_strdup (name);
  return ember_json_has_stopped (json) ||
         counters_table_add (table, &(CountersReading){ timestamp, provider, tagged, value }, error);
}

static gboolean
read_events (EmberJson *json, CountersTable *table, GError **error)
{
  for (gboolean more = ember_json_first_element (json); more; more = ember_json_next_element (json))
    if (!read_event (json, table, error))
      return FALSE;
  return TRUE;
}

static gboolean
counters_json_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (StacksDraft) draft = stacks_draft_new (writer);
  g_autoptr (CountersTable) table = counters_table_new (draft);
  g_autoptr (EmberJson) json = ember_json_new (source);

  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    if (g_str_equal (key, "TargetProcess"))
      draft->facts->process_name = ember_index_writer_keep (writer, ember_json_read_text (json));
    else if (!g_str_equal (key, "Events"))
      ember_json_skip (json);
    else if (!read_events (json, table, error))
      return FALSE;
  return counters_table_write (table, error) && stacks_draft_finish_json (draft, json, error);
}

static gboolean
counters_json_recognise (EmberReader head)
{
  return ember_json_head_has_key (head, "TargetProcess") ||
         (ember_json_head_has_key (head, "Events") &&
          memmem (head.position, head.remaining, "counterType", strlen ("counterType")) != NULL);
}

const EmberImporter counters_json_importer = { "counters-json", N_ ("dotnet-counters JSON"), "*.json",
                                               counters_json_recognise, counters_json_import };
