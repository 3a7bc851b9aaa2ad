#include "stacks/stacks-provenance.h"

void
stacks_note_provenance (StacksDraft *draft, const char *key, const char *value)
{
  gint64 number = 0;

  g_ascii_string_to_signed (value, 10, 0, G_MAXINT64 / 4, &number, NULL);
  draft->has_origin = TRUE;
  if (g_str_equal (key, "process"))
    {
      g_autofree char *valid = g_utf8_make_valid (value, -1);

      draft->facts->process_name = ember_index_writer_keep (draft->writer, valid);
    }
  else if (g_str_equal (key, "pid"))
    draft->facts->pid = number;
  else if (g_str_equal (key, "summed"))
    draft->facts->is_summed |= number != 0;
  else if (g_str_equal (key, "truncated_at"))
    draft->facts->flaws[EMBER_FLAW_TRUNCATED] = number;
  else if (g_str_equal (key, "damaged_at"))
    draft->facts->flaws[EMBER_FLAW_DAMAGED] = number;
  else if (g_str_equal (key, "lost_events"))
    draft->facts->flaws[EMBER_FLAW_LOST_EVENTS] = number;
}

void
stacks_read_provenance (StacksDraft *draft, EmberJson *json)
{
  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    {
      g_autofree char *copy = g_strdup (key);

      stacks_note_provenance (draft, copy, ember_json_read_text (json));
    }
}

const char *
stacks_name_exported_metric (const char *name)
{
  return g_str_equal (name, "active") ? "wall" : name;
}
