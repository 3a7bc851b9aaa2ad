#include "ember-redact.h"

#include "ember-chunk.h"
#include "ember-context.h"
#include "ember-event-cursor.h"
#include "ember-fields.h"

#include "ember-scrub.h"
#include "model/ember-table-copy.h"

/* What is kept is listed, and all else goes. The stand-ins are stored, so they are not translated. */
static const struct
{
  const char *stand_in; /* for the name of a span */
  const char *fields[3];
  gboolean keeps_name; /* where the runtime or the code chooses it */
  gboolean keeps_all_fields;
} policies[EMBER_N_SPAN_KINDS] = {
  [EMBER_SPAN_GC_PAUSE] = { .keeps_name = TRUE, TRUE },
  [EMBER_SPAN_GC_BLOCKING] = { .keeps_name = TRUE, TRUE },
  [EMBER_SPAN_GC_BACKGROUND] = { .keeps_name = TRUE, TRUE },
  [EMBER_SPAN_LOCK] = { .keeps_name = TRUE, TRUE },
  [EMBER_SPAN_WAIT] = { .keeps_name = TRUE, TRUE },
  [EMBER_SPAN_POOL] = { .keeps_name = TRUE, TRUE },
  [EMBER_SPAN_JIT] = { .keeps_name = TRUE, TRUE },
  [EMBER_SPAN_EXCEPTION] = { NULL, { "type" }, TRUE },
  [EMBER_SPAN_REQUEST] = { "route", { "method", "status" } },
  [EMBER_SPAN_HTTP] = { "URL", { "status" } },
  [EMBER_SPAN_CONNECT] = { "Connect to host" },
  [EMBER_SPAN_QUERY] = { "command", { "source" } },
  [EMBER_SPAN_FILE] = { "file" },
  [EMBER_SPAN_SOCKET] = { "socket" },
};

static const char *const verbs[] = { "GET",     "HEAD",   "POST",   "PUT",    "PATCH", "DELETE",
                                     "OPTIONS", "SELECT", "INSERT", "UPDATE", NULL };

typedef struct
{
  const EmberIndex *index;
  char **strings; /* by id; NULL for what nothing is known to need */

  guint n_stand_ins[EMBER_N_SPAN_KINDS];
  GHashTable *names; /* from the original to what replaces it */
  GHashTable *uses;  /* how many originals have come to each replacement */

  EmberDatabase *database;
  EmberChunk events;
} Redactor;

/* Names that differed only in what was removed must still differ, or their rows would merge. */
static const char *
keep_distinct (Redactor *self, const char *original, const char *scrubbed)
{
  char *name = g_hash_table_lookup (self->names, original);
  guint n_uses;

  if (name != NULL || g_str_equal (original, scrubbed))
    return name != NULL ? name : original;
  n_uses = GPOINTER_TO_UINT (g_hash_table_lookup (self->uses, scrubbed)) + 1;
  g_hash_table_insert (self->uses, g_strdup (scrubbed), GUINT_TO_POINTER (n_uses));
  name = n_uses > 1 ? g_strdup_printf ("%s #%u", scrubbed, n_uses) : g_strdup (scrubbed);
  g_hash_table_insert (self->names, g_strdup (original), name);
  return name;
}

static char *
scrub_name (Redactor *self, const char *name)
{
  g_autofree char *scrubbed = ember_scrub_paths (name);

  return g_strdup (keep_distinct (self, name, scrubbed));
}

/* The tags of a metric, "name [server.address=db7]", are the application's data. The runtime's own are not.
 */
static char *
scrub_counter_name (Redactor *self, const char *name)
{
  const char *tags = strstr (name, " [");
  g_autofree char *scrubbed = NULL;

  if (tags == NULL || strchr (tags, '=') == NULL || g_str_has_prefix (name, "dotnet."))
    return scrub_name (self, name);
  scrubbed = g_strdup_printf ("%.*s […]", (int) (tags - name), name);
  return g_strdup (keep_distinct (self, name, scrubbed));
}

static gboolean
looks_like_code (const char *name)
{
  return g_regex_match_simple ("^[\\w$<>][\\w$<>.:+`,/ ()-]*\\z", name, 0, 0) &&
         !g_regex_match_simple ("\\s/|//|\\d{3}|^\\S+( \\S+){3}", name, 0, 0);
}

static char *
make_stand_in (Redactor *self, const EmberSpan *span, const char *noun)
{
  const char *name = ember_index_string (self->index, span->group);
  g_autofree char *verb = g_ascii_strup (name, (gssize) strcspn (name, " "));
  gboolean has_verb = g_strv_contains (verbs, verb);

  return g_strdup_printf ("%s%s%s %u", has_verb ? verb : "", has_verb ? " " : "", noun,
                          ++self->n_stand_ins[span->kind]);
}

/* Returns: (nullable): what to call @span instead of its name. */
static const char *
get_stand_in (const Redactor *self, const EmberSpan *span)
{
  const char *stand_in = policies[span->kind].stand_in;

  /* A program may call its own activities anything. */
  if (policies[span->kind].keeps_name ||
      (span->kind == EMBER_SPAN_ACTIVITY && looks_like_code (ember_index_string (self->index, span->name)) &&
       looks_like_code (ember_index_string (self->index, span->group))))
    return NULL;
  return stand_in != NULL ? stand_in : "activity";
}

static char *
filter_fields (const char *fields, EmberSpanKind kind)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (fields);
  GString *kept = g_string_new (NULL);

  while (ember_field_iter_next (&field))
    if (field.kind != EMBER_FIELD_OBJECT && field.kind != EMBER_FIELD_ARRAY &&
        field.kind != EMBER_FIELD_END &&
        (policies[kind].keeps_all_fields || g_strv_contains (policies[kind].fields, field.key)))
      {
        g_autofree char *value = ember_scrub_paths (field.value);

        ember_fields_add (kept, field.kind, field.key, value);
      }
  return g_string_free (kept, FALSE);
}

static void
redact_span (Redactor *self, const EmberSpan *span)
{
  char **strings = self->strings;

  if (strings[span->name] == NULL || strings[span->group] == NULL)
    {
      const char *noun = get_stand_in (self, span);

      if (strings[span->group] == NULL)
        strings[span->group] = noun != NULL
                                   ? make_stand_in (self, span, noun)
                                   : scrub_name (self, ember_index_string (self->index, span->group));
      if (strings[span->name] == NULL)
        strings[span->name] = noun != NULL ? g_strdup (strings[span->group])
                                           : scrub_name (self, ember_index_string (self->index, span->name));
    }
  if (strings[span->fields] == NULL)
    strings[span->fields] = filter_fields (ember_index_string (self->index, span->fields), span->kind);
}

/* The kinds with the most to hide go first, since spans of several kinds may share a string. */
static void
redact_strings (Redactor *self)
{
  const EmberIndex *index = self->index;

  self->strings[0] = g_strdup ("");
  for (int pass = 0; pass < 2; pass++)
    for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
      for (guint i = 0; policies[kind].keeps_name == pass && i < index->spans[kind]->len; i++)
        redact_span (self, &g_array_index (index->spans[kind], EmberSpan, i));
  for (guint i = 0; i < index->native->lines->len; i++)
    {
      guint32 file = ember_native_code_line (index->native, i).file;

      if (self->strings[file] == NULL)
        {
          g_autofree char *name = g_path_get_basename (ember_index_string (index, file));

          self->strings[file] = g_strdup (keep_distinct (self, ember_index_string (index, file), name));
        }
    }
}

static char *
filter_context (const char *context)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (context);
  GString *kept = g_string_new (NULL);

  while (ember_field_iter_next (&field))
    if (!ember_context_is_private (field.key))
      {
        g_autofree char *value = ember_scrub_paths (field.value);

        ember_fields_add_text (kept, field.key, value);
      }
  return g_string_free (kept, FALSE);
}

static char *
edit_string (Redactor *self, const EmberTextCell *cell)
{
  guint64 id = g_ascii_strtoull (cell->key, NULL, 10);

  if (id < self->index->strings->len && self->strings[id] != NULL)
    return g_strdup (self->strings[id]);
  /* What is left in a heap snapshot is the names of fields, but a dictionary's keys may be among them. */
  return g_strdup (self->index->heaps->len > 0 &&
                           g_regex_match_simple ("^[A-Za-z_$<][A-Za-z_$<>]{0,47}\\d?\\z", cell->text, 0, 0)
                       ? cell->text
                       : "…");
}

static char *
edit (const EmberTextCell *cell, gpointer user_data)
{
  Redactor *self = user_data;

  if (g_str_equal (cell->table, "string"))
    return edit_string (self, cell);
  if (g_str_equal (cell->table, "native_module") &&
      (g_str_equal (cell->column, "path") || g_str_equal (cell->column, "file")))
    return cell->text[0] != '\0' ? g_path_get_basename (cell->text) : g_strdup ("");
  if (g_str_equal (cell->table, "counter"))
    return scrub_counter_name (self, cell->text);
  if (g_str_equal (cell->table, "fact") && g_str_equal (cell->column, "key"))
    return g_strdup (cell->text);
  if (g_str_equal (cell->table, "fact") && g_str_equal (cell->key, "context"))
    return filter_context (cell->text);
  if (g_str_equal (cell->table, "fact") &&
      (g_str_equal (cell->key, "command_line") || g_str_equal (cell->key, "fingerprint")))
    return g_strdup ("");
  return scrub_name (self, cell->text);
}

static void
store_events (Redactor *self)
{
  gint64 first_time = self->events.first_time;
  gint64 last_time = self->events.last_time;
  g_autoptr (GBytes) data = ember_chunk_take (&self->events);
  g_autoptr (GBytes) payloads = ember_chunk_take (&(EmberChunk){ 0 });

  ember_database_run (self->database, "INSERT INTO event_chunk VALUES (NULL, ?, ?, ?, ?)", "xxbb", first_time,
                      last_time, data, payloads);
}

static gboolean
add_bare_event (const EmberEvent *event, gpointer user_data)
{
  Redactor *self = user_data;

  ember_chunk_add_event (&self->events, &(EmberChunk){ 0 },
                         &(EmberEvent){ event->time, event->type, event->thread, event->stack });
  if (ember_chunk_is_full (&self->events))
    store_events (self);
  return TRUE;
}

static gboolean
copy_events (Redactor *self, GCancellable *cancellable, GError **error)
{
  gboolean has_read =
      ember_index_each_event (self->index, G_MININT64, G_MAXINT64, add_bare_event, self, cancellable, error);

  if (self->events.count > 0)
    store_events (self);
  ember_chunk_clear (&self->events);
  return has_read;
}

EmberTrace *
ember_trace_redact (EmberTrace *trace, EmberRedaction what, GCancellable *cancellable, GError **error)
{
  static const char *const skipped[] = { "event_chunk", "outside_file", NULL };
  g_autoptr (EmberDatabase) database = ember_index_database_new ();
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) uses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Redactor self = { trace->index, .names = names, .uses = uses, .database = database };
  EmberIndex *index;

  g_ptr_array_set_size (strings, (int) trace->index->strings->len);
  self.strings = (char **) strings->pdata;
  redact_strings (&self);
  if (!ember_tables_copy (ember_database_get_connection (trace->index->database), database,
                          &(EmberTableCopy){ skipped, edit, &self }, cancellable, error) ||
      (what == EMBER_REDACT_KEEP_EVENTS && !copy_events (&self, cancellable, error)))
    return NULL;
  index = ember_index_load (g_steal_pointer (&database), error);
  return index != NULL ? ember_trace_new (index) : NULL;
}

static gboolean
is_private (const char *name)
{
  g_autofree char *scrubbed = strpbrk (name, "/\\") != NULL ? ember_scrub_paths (name) : NULL;

  return scrubbed != NULL && !g_str_equal (scrubbed, name);
}

gboolean
ember_trace_has_private_names (const EmberTrace *trace)
{
  const EmberIndex *index = trace->index;
  gboolean has_any = FALSE;

  for (guint32 id = 1; id < index->functions->len && !has_any; id++)
    {
      const EmberFunction *function = ember_index_function (index, id);

      has_any = is_private (function->name) || is_private (function->label) ||
                is_private (function->module) || is_private (function->name_space);
    }
  for (guint32 id = 1; id < index->threads->len && !has_any; id++)
    has_any = is_private (ember_index_thread (index, id)->name);
  for (guint32 id = 1; id < index->object_types->len && !has_any; id++)
    has_any = is_private (ember_index_object_type (index, id)->name);
  for (guint i = 0; i < index->heaps->len; i++)
    {
      const EmberHeapSnapshot *snapshot = g_ptr_array_index (index->heaps, i);

      for (guint32 id = 1; id < snapshot->types->len && !has_any; id++)
        has_any = is_private (ember_heap_snapshot_type (snapshot, id)->symbol.name);
    }
  return has_any;
}
