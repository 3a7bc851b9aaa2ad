/* What DiagnosticSource forwards: database commands, Activities and the status of requests.
 * Its events all have a source, a name, and the properties that the recording asked for. */

#include "nettrace-activities.h"

#define PROVIDER "Microsoft-Diagnostics-DiagnosticSource"
#define ENTITY_FRAMEWORK "Microsoft.EntityFrameworkCore"
#define NANOSECONDS_PER_TICK 100
#define UNRECORDED_TEXT "[command text not recorded]"

typedef struct
{
  char *source;
  char *name;
  GPtrArray *arguments; /* key, value, key, value… */
} Message;

typedef struct
{
  NettraceContext *context;
  /* Entity Framework and the driver beneath it both report a command. For each text, this counts
   * the commands of the former that the latter has yet to repeat. */
  GHashTable *unrepeated;
} Listener;

static void
message_clear (Message *self)
{
  g_free (self->source);
  g_free (self->name);
  g_ptr_array_unref (self->arguments);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Message, message_clear)

static Message
read_message (const NettraceEvent *event)
{
  EmberReader payload = nettrace_event_payload (event);
  Message message = { .arguments = g_ptr_array_new_with_free_func (g_free) };

  message.source = ember_reader_utf16 (&payload);
  message.name = ember_reader_utf16 (&payload);
  for (guint count = ember_reader_u16 (&payload); count > 0 && !payload.failed; count--)
    {
      g_ptr_array_add (message.arguments, ember_reader_utf16 (&payload));
      g_ptr_array_add (message.arguments, ember_reader_utf16 (&payload));
    }
  return message;
}

/* Returns: (nullable) */
static const char *
argument (const Message *message, const char *key)
{
  for (guint i = 0; i < message->arguments->len; i += 2)
    if (g_str_equal (g_ptr_array_index (message->arguments, i), key))
      return g_ptr_array_index (message->arguments, i + 1);
  return NULL;
}

static const char *
either_argument (const Message *message, const char *key, const char *other_key)
{
  const char *value = argument (message, key);

  return value != NULL ? value : argument (message, other_key);
}

/* Tags come as one text, "[key, value],[key, value]". Returns: (transfer full) (nullable) */
static char *
find_tag (const Message *message, const char *key)
{
  g_autofree char *opening = g_strdup_printf ("[%s, ", key);

  for (guint i = 1; i < message->arguments->len; i += 2)
    {
      const char *value = strstr (g_ptr_array_index (message->arguments, i), opening);
      g_auto (GStrv) parts =
          value != NULL ? g_regex_split_simple ("\\](,\\[[a-z_.]+, |$)", value + strlen (opening), 0, 0)
                        : NULL;

      if (parts != NULL)
        return g_strdup (parts[0]);
    }
  return NULL;
}

/* Returns: whether the command is one that Entity Framework has reported already. */
static gboolean
is_repetition (Listener *self, const char *source, const char *text)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->unrepeated, text));

  if (g_str_equal (source, ENTITY_FRAMEWORK))
    {
      g_hash_table_insert (self->unrepeated, g_strdup (text), GUINT_TO_POINTER (count + 1));
      return FALSE;
    }
  /* Without the driver's text there is nothing to compare, and it is most likely the same command. */
  if (g_str_equal (text, UNRECORDED_TEXT))
    return g_hash_table_size (self->unrepeated) > 0;
  if (count > 0)
    g_hash_table_insert (self->unrepeated, g_strdup (text), GUINT_TO_POINTER (count - 1));
  return count > 0;
}

/* Returns: (transfer full): @text on one line, as the name of its span. */
static char *
gather_command_fields (Listener *self, const char *source, const char *text)
{
  GString *name = g_string_new (NULL);

  ember_fields_add_text (self->context->fields, "text", text);
  ember_fields_add_text (self->context->fields, "source", source);
  for (const char *c = text; *c != '\0'; c++)
    if (!g_ascii_isspace (*c))
      g_string_append_c (name, *c);
    else if (name->len > 0 && !g_ascii_isspace (c[1]) && c[1] != '\0')
      g_string_append_c (name, ' ');
  return g_string_free (name, FALSE);
}

static void
begin_command (Listener *self,
               const NettraceEvent *event,
               const char *source,
               const char *id,
               const char *text)
{
  g_autofree char *name = NULL;

  text = text != NULL ? text : UNRECORDED_TEXT;
  if (is_repetition (self, source, text))
    return;
  name = gather_command_fields (self, source, text);
  nettrace_pairs_begin (self->context->pairs, event, EMBER_SPAN_QUERY, source, id, name, NULL);
}

static const char *
command_id (const Message *message)
{
  return either_argument (message, "CommandId", "OperationId");
}

static void
end_command (Listener *self, const NettraceEvent *event, const Message *message, gboolean failed)
{
  NettracePairs *pairs = self->context->pairs;
  const char *id = command_id (message);
  NettraceOperation *operation = nettrace_pairs_find (pairs, event, message->source, id);

  /* dotnet-trace's own profile asks for the id at the end of a command but not at its start. */
  if (operation == NULL)
    {
      id = NULL;
      operation = nettrace_pairs_find (pairs, event, message->source, id);
    }
  if (operation != NULL && failed)
    operation->span.flags |= EMBER_SPAN_FAILED;
  nettrace_pairs_end (pairs, event, message->source, id);
}

/* Returns: the duration that an Activity reports of itself, or -1. */
static gint64
reported_duration (const Message *message)
{
  const char *ticks = argument (message, "Ticks");
  const char *time_span = argument (message, "Duration");
  g_auto (GStrv) parts = g_strsplit (time_span != NULL ? time_span : "", ":", 3);
  double duration = -1;

  if (ticks != NULL)
    duration = g_ascii_strtod (ticks, NULL) * NANOSECONDS_PER_TICK;
  else if (g_strv_length (parts) == 3)
    duration = ((g_ascii_strtod (parts[0], NULL) * 60 + g_ascii_strtod (parts[1], NULL)) * 60 +
                g_ascii_strtod (parts[2], NULL)) *
               EMBER_SECOND;
  return duration >= 0 && duration < (double) EMBER_TIME_LIMIT ? (gint64) duration : -1;
}

static char *
gather_activity_fields (Listener *self, const Message *message)
{
  for (guint i = 0; i < message->arguments->len; i += 2)
    {
      const char *key = message->arguments->pdata[i];

      /* A key is the end of its rule, which for "Tags.*Enumerate" says nothing. */
      if (!g_str_equal (key, "Ticks"))
        ember_fields_add_text (self->context->fields, g_str_equal (key, "*Enumerate") ? "tags" : key,
                               message->arguments->pdata[i + 1]);
    }
  return g_strconcat (message->source, message->source[0] != '\0' ? "/" : "", message->name, NULL);
}

/* Npgsql reports its commands as Activities. Returns: (transfer full) (nullable): the text of one. */
static char *
command_of_activity (const Message *message)
{
  char *text = find_tag (message, "db.query.text");

  if (text == NULL)
    text = find_tag (message, "db.statement");
  if (text == NULL && g_str_equal (message->source, "Npgsql") && !g_str_has_prefix (message->name, "CONNECT"))
    text = g_strdup (UNRECORDED_TEXT);
  return text;
}

static void
on_activity_start (gpointer state, const NettraceEvent *event)
{
  Listener *self = state;
  g_auto (Message) message = read_message (event);
  g_autofree char *name = NULL;

  if (g_str_equal (message.source, "Npgsql"))
    return;
  name = gather_activity_fields (self, &message);
  nettrace_pairs_begin (self->context->pairs, event, EMBER_SPAN_ACTIVITY, name,
                        either_argument (&message, "SpanId", "Id"), name, NULL);
}

static void
on_activity_stop (gpointer state, const NettraceEvent *event)
{
  Listener *self = state;
  NettraceContext *context = self->context;
  g_auto (Message) message = read_message (event);
  g_autofree char *text = command_of_activity (&message);
  g_autofree char *name = gather_activity_fields (self, &message);
  const char *id = either_argument (&message, "SpanId", "Id");
  NettraceOperation *started = nettrace_pairs_find (context->pairs, event, name, id);
  EmberSpan span = nettrace_span_at (context, event, text != NULL ? EMBER_SPAN_QUERY : EMBER_SPAN_ACTIVITY);
  gint64 duration = reported_duration (&message);

  /* Tags are mostly set while it runs, so the end knows more than the start did. */
  if (started != NULL)
    {
      g_string_assign (started->fields, context->fields->str);
      g_string_truncate (context->fields, 0);
      nettrace_pairs_end (context->pairs, event, name, id);
      return;
    }

  if (text != NULL)
    {
      g_string_truncate (context->fields, 0);
      if (is_repetition (self, message.source, text))
        return;
      g_free (name);
      name = gather_command_fields (self, message.source, text);
    }
  span.duration = MAX (duration, 0);
  span.start -= span.duration;
  span.flags = duration < 0 ? EMBER_SPAN_UNTIMED : 0;
  nettrace_span_describe (context, &span, name, NULL);
  ember_index_writer_add_span (context->writer, &span);
}

static gboolean
ends_with_either (const char *text, const char *suffix, const char *other_suffix)
{
  return g_str_has_suffix (text, suffix) || g_str_has_suffix (text, other_suffix);
}

static void
on_message (gpointer state, const NettraceEvent *event)
{
  Listener *self = state;
  g_auto (Message) message = read_message (event);
  const char *status = argument (&message, "StatusCode");

  if (ends_with_either (message.name, ".CommandExecuting", ".WriteCommandBefore"))
    begin_command (self, event, message.source, command_id (&message), argument (&message, "CommandText"));
  else if (ends_with_either (message.name, ".CommandExecuted", ".WriteCommandAfter") ||
           g_str_has_suffix (message.name, ".CommandCanceled"))
    end_command (self, event, &message, FALSE);
  else if (ends_with_either (message.name, ".CommandError", ".WriteCommandError"))
    end_command (self, event, &message, TRUE);
  else if (g_str_has_suffix (message.name, ".HttpRequestIn.Stop") && status != NULL)
    nettrace_operation_set_status (
        nettrace_pairs_find (self->context->pairs, event, NETTRACE_REQUEST_TOPIC, NULL), status);
}

/* The activity that an asynchronous command starts is gone when it stops, so commands pair in order
 * within their request. */
static char *
npgsql_id (const Listener *self, const NettraceEvent *event)
{
  return g_strdup_printf ("%u", nettrace_pairs_find_request (self->context->pairs, event));
}

static void
on_npgsql_start (gpointer state, const NettraceEvent *event)
{
  EmberReader payload = nettrace_event_payload (event);
  g_autofree char *text = ember_reader_utf16 (&payload);
  g_autofree char *id = npgsql_id (state, event);

  begin_command (state, event, event->metadata->provider_name, id, text);
}

static void
on_npgsql_stop (gpointer state, const NettraceEvent *event)
{
  g_autofree char *id = npgsql_id (state, event);

  nettrace_pairs_end (((Listener *) state)->context->pairs, event, event->metadata->provider_name, id);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  if (nettrace_metadata_is (metadata, "Npgsql.Sql", "CommandStart"))
    return on_npgsql_start;
  if (nettrace_metadata_is (metadata, "Npgsql.Sql", "CommandStop"))
    return on_npgsql_stop;
  if (nettrace_metadata_is (metadata, PROVIDER, "ActivityStart"))
    return on_activity_start;
  if (nettrace_metadata_is (metadata, PROVIDER, "ActivityStop"))
    return on_activity_stop;
  if (nettrace_metadata_is (metadata, PROVIDER, "Event") ||
      (g_str_equal (metadata->provider_name, PROVIDER) && strstr (metadata->name, "Activity") != NULL))
    return on_message;
  return NULL;
}

static void
init (gpointer state)
{
  ((Listener *) state)->unrepeated = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static void
clear (gpointer state)
{
  g_hash_table_unref (((Listener *) state)->unrepeated);
}

const NettraceTracker nettrace_diagnostic_source_tracker = { sizeof (Listener), init, choose, NULL, clear };
