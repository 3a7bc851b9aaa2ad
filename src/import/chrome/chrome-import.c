/* The Trace Event Format, of chrome://tracing and Perfetto's viewer: an array of events, alone or
 * as the member "traceEvents". Calls that nest on a thread give both its samples and spans. */

#include <glib/gi18n.h>
#include <math.h>

#include "chrome/chrome-spans.h"
#include "ember-error.h"
#include "ember-fields.h"
#include "ember-importers.h"
#include "stacks/stacks-calls.h"
#include "stacks/stacks-provenance.h"

/* The category of calls that were made up from samples, by dotnet-trace or by us. They are no spans. */
#define SAMPLED "sampleEvent"

typedef struct
{
  char *process;
  char *name;
  guint32 id;
  StacksCalls *calls;
} Thread;

typedef struct
{
  StacksDraft *draft;
  EmberJson *json;
  ChromeEvent event;
  ChromeSpans *spans;
  GPtrArray *threads;
  GHashTable *thread_by_key;
  GHashTable *process_names;
  GString *key;
  char *metric;
  double latest;
  gboolean has_events;
} Importer;

static void
thread_free (gpointer data)
{
  Thread *thread = data;

  g_free (thread->process);
  g_free (thread->name);
  stacks_calls_free (thread->calls);
  g_free (thread);
}

static Thread *
intern_thread (Importer *self)
{
  const ChromeEvent *event = &self->event;
  gint64 system_id = 0;
  Thread *thread;

  g_string_append (g_string_append_c (g_string_assign (self->key, event->process->str), '\n'),
                   event->thread->str);
  thread = g_hash_table_lookup (self->thread_by_key, self->key->str);
  if (thread != NULL)
    return thread;

  thread = g_new (Thread, 1);
  thread->name =
      g_strdup (g_ascii_string_to_signed (event->thread->str, 10, G_MININT64, G_MAXINT64, &system_id, NULL)
                    ? ""
                    : event->thread->str);
  thread->process = g_strdup (event->process->str);
  thread->id = stacks_draft_add_thread (self->draft, system_id);
  thread->calls = stacks_calls_new ();
  g_ptr_array_add (self->threads, thread);
  g_hash_table_insert (self->thread_by_key, g_strdup (self->key->str), thread);
  return thread;
}

static StacksCallee
make_callee (Importer *self)
{
  const ChromeEvent *event = &self->event;
  const char *name = event->name->len > 0 ? event->name->str : "(unnamed)";
  StacksCallee callee = { stacks_draft_intern_frame (self->draft, name) };

  if (!g_str_equal (event->category->str, SAMPLED))
    {
      callee.name = ember_index_writer_intern_string (self->draft->writer, name);
      callee.fields = ember_index_writer_intern_string (self->draft->writer, event->fields->str);
    }
  return callee;
}

static void
note_name (Importer *self)
{
  g_autofree char *name = ember_fields_lookup (self->event.fields->str, "name");

  if (name != NULL && g_str_equal (self->event.name->str, "process_name"))
    g_hash_table_insert (self->process_names, g_strdup (self->event.process->str), g_steal_pointer (&name));
  else if (name != NULL && g_str_equal (self->event.name->str, "thread_name"))
    {
      Thread *thread = intern_thread (self);

      g_free (thread->name);
      thread->name = g_steal_pointer (&name);
    }
}

/* Each argument of a counter is a series. The format has no units. */
static void
add_points (Importer *self)
{
  const ChromeEvent *event = &self->event;
  g_auto (EmberFieldIter) field = ember_fields_iterate (event->fields->str);
  g_autofree char *source = g_strconcat ("process ", event->process->str, NULL);

  while (ember_field_iter_next (&field))
    if (field.kind == EMBER_FIELD_NUMBER)
      {
        g_autofree char *name = g_str_equal (field.key, "value")
                                    ? g_strdup (event->name->str)
                                    : g_strdup_printf ("%s [%s]", event->name->str, field.key);

        stacks_draft_add_point (self->draft, &(EmberCounter){ name, name, "", source },
                                stacks_draft_scale (self->draft, event->time, EMBER_MICROSECOND),
                                g_ascii_strtod (field.value, NULL));
      }
}

static void
add_timed_event (Importer *self)
{
  const ChromeEvent *event = &self->event;
  gboolean is_whole = event->phase == 'X' && event->duration >= 0;

  self->latest = fmax (self->latest, event->time + (is_whole ? event->duration : 0));
  if (is_whole)
    stacks_calls_add (intern_thread (self)->calls, event->time, event->time + event->duration,
                      make_callee (self));
  else if (event->phase == 'X')
    self->draft->facts->flaws[EMBER_FLAW_SKIPPED_RECORDS]++;
  else if (event->phase == 'B')
    stacks_calls_begin (intern_thread (self)->calls, event->time, make_callee (self));
  else if (event->phase == 'E')
    stacks_calls_end (intern_thread (self)->calls, event->time,
                      event->name->len > 0 ? stacks_draft_intern_frame (self->draft, event->name->str) : 0);
  else if (event->phase == 'b' || event->phase == 'S')
    chrome_spans_begin (self->spans, event, intern_thread (self)->id);
  else if (event->phase == 'e' || event->phase == 'F')
    chrome_spans_end (self->spans, event);
  else if (event->phase == 'C')
    add_points (self);
  else
    chrome_spans_add_instant (self->spans, event, intern_thread (self)->id);
}

/* Returns: whether the last event was whole. */
static gboolean
read_events (Importer *self)
{
  const ChromeEvent *event = &self->event;

  for (gboolean more = ember_json_first_element (self->json); more;
       more = ember_json_next_element (self->json))
    {
      chrome_event_read (&self->event, self->json);
      if (ember_json_has_stopped (self->json))
        return FALSE;
      self->has_events |= event->phase != '\0';
      if (event->phase == 'M')
        note_name (self);
      else if (event->phase == '\0' || strchr ("BEXbeSFCiInR", event->phase) == NULL)
        continue;
      else if (isnan (event->time))
        self->draft->facts->flaws[EMBER_FLAW_SKIPPED_RECORDS]++;
      else
        add_timed_event (self);
    }
  return TRUE;
}

/* Only here does dotnet-trace give a method's module. Our exports add the signature, which its names include.
 */
static void
read_stack_frame (Importer *self)
{
  g_autofree char *name = g_strdup ("");
  g_autofree char *module = g_strdup ("");
  g_autofree char *signature = NULL;
  g_autofree char *method = NULL;
  g_autofree char *parsed = NULL;

  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    ember_json_take_text (self->json, g_str_equal (key, "name")        ? &name
                                      : g_str_equal (key, "category")  ? &module
                                      : g_str_equal (key, "signature") ? &signature
                                                                       : NULL);
  method = g_strconcat (module, "!", name, signature, NULL);
  parsed = stacks_dup_dotnet_method (method);
  if (module[0] != '\0' || signature != NULL)
    stacks_draft_name_frame (self->draft, stacks_draft_intern_frame (self->draft, name),
                             parsed != NULL || g_str_equal (name, "?") ? method : name, module);
}

static void
read_other_data (Importer *self)
{
  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    if (g_str_equal (key, "emberline"))
      stacks_read_provenance (self->draft, self->json);
    else
      ember_json_take_text (self->json, g_str_equal (key, "emberlineMetric") ? &self->metric : NULL);
}

static void
read_object (Importer *self)
{
  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    if (g_str_equal (key, "traceEvents"))
      {
        self->has_events = TRUE;
        read_events (self);
      }
    else if (g_str_equal (key, "otherData"))
      read_other_data (self);
    else if (!g_str_equal (key, "stackFrames"))
      ember_json_skip (self->json);
    else
      for (const char *id = ember_json_first_key (self->json); id != NULL;
           id = ember_json_next_key (self->json))
        read_stack_frame (self);
}

static void
write_threads (Importer *self)
{
  StacksDraft *draft = self->draft;
  StacksCallsTarget target = {
    .metric = stacks_draft_intern_metric (
        draft, self->metric != NULL ? stacks_name_exported_metric (self->metric) : "wall", EMBER_UNIT_TIME),
    .unit = stacks_parse_unit ("microseconds"),
    .end = NAN,
  };
  const Thread *first = self->threads->len > 0 ? self->threads->pdata[0] : NULL;
  gboolean has_one_process = TRUE;

  for (guint i = 0; i < self->threads->len; i++)
    has_one_process &= g_str_equal (((const Thread *) self->threads->pdata[i])->process, first->process);
  for (guint i = 0; i < self->threads->len; i++)
    {
      const Thread *thread = self->threads->pdata[i];
      const char *process = g_hash_table_lookup (self->process_names, thread->process);
      g_autofree char *name = g_strdup_printf ("%s%s: %s", process != NULL ? "" : "Process ",
                                               process != NULL ? process : thread->process,
                                               thread->name[0] != '\0' ? thread->name : "Thread");

      if (has_one_process && process != NULL)
        draft->facts->process_name = ember_index_writer_keep (draft->writer, process);
      target.thread = thread->id;
      stacks_draft_name_thread (draft, thread->id, has_one_process ? thread->name : name);
      stacks_calls_write (thread->calls, draft, target);
    }
}

static void
importer_clear (Importer *self)
{
  chrome_event_clear (&self->event);
  chrome_spans_free (self->spans);
  g_ptr_array_unref (self->threads);
  g_hash_table_unref (self->thread_by_key);
  g_hash_table_unref (self->process_names);
  g_string_free (self->key, TRUE);
  g_free (self->metric);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Importer, importer_clear)

static gboolean
chrome_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (StacksDraft) draft = stacks_draft_new (writer);
  g_autoptr (EmberJson) json = ember_json_new (source);
  g_autoptr (GError) cause = NULL;
  g_auto (Importer) self = {
    .draft = draft,
    .json = json,
    .spans = chrome_spans_new (draft),
    .threads = g_ptr_array_new_with_free_func (thread_free),
    .thread_by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .process_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .key = g_string_new (NULL),
    .latest = NAN,
  };
  gboolean may_be_open = FALSE;

  chrome_event_init (&self.event);
  if (ember_json_peek (json) == EMBER_JSON_ARRAY)
    may_be_open = read_events (&self);
  else
    read_object (&self);

  /* The format lets a bare array lack its end, for writers that may be killed. */
  if (!ember_json_check (json, &cause) && may_be_open && self.has_events &&
      g_error_matches (cause, EMBER_ERROR, EMBER_ERROR_TRUNCATED))
    g_clear_error (&cause);
  if (!self.has_events && cause == NULL)
    {
      g_set_error_literal (
          error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
          _ ("This is JSON, but not a profile: it has no “traceEvents”, “profiles”, “nodes” or “Events”."));
      return FALSE;
    }
  write_threads (&self);
  chrome_spans_write (self.spans, self.latest);
  return stacks_draft_finish (draft, cause, ember_json_get_offset (json), error);
}

static gboolean
chrome_recognise (EmberReader head)
{
  return ember_json_head_get_kind (head) == EMBER_JSON_ARRAY || ember_json_head_has_key (head, "traceEvents");
}

const EmberImporter chrome_importer = { "chrome", N_ ("Chrome trace events"), "*.json", chrome_recognise,
                                        chrome_import };
