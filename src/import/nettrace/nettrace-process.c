/* Which process was traced, on which runtime and system. */

#include "dotnet/dotnet-ownership.h"
#include "ember-context.h"
#include "nettrace-tracker.h"

#define RUNTIME_INFORMATION 187

typedef struct
{
  NettraceContext *context;
} Process;

static const char *
keep_field (Process *self, const char *fields, const char *key)
{
  g_autofree char *value = nettrace_field (fields, key);

  return ember_index_writer_keep (self->context->writer, value);
}

static void
on_process_information (gpointer state, const NettraceEvent *event)
{
  Process *self = state;
  EmberFacts *facts = self->context->facts;
  g_autofree char *fields = nettrace_event_decode (event);

  facts->command_line = keep_field (self, fields, "CommandLine");
  facts->system = keep_field (self, fields, "OSInformation");
  facts->architecture = keep_field (self, fields, "ArchInformation");
  if (facts->command_line[0] != '\0')
    {
      g_autofree char *name = dotnet_program_name (facts->command_line);

      facts->process_name = ember_index_writer_keep (self->context->writer, name);
    }
}

/* The folder of a shared runtime is named after its release, which the event's numbers are not. */
static char *
describe_runtime (const char *fields)
{
  g_autofree char *path = nettrace_field (fields, "RuntimeDllPath");
  g_auto (GStrv) folders = g_strsplit_set (path, "/\\", -1);
  g_autofree char *major = nettrace_field (fields, "VMMajorVersion");
  g_autofree char *minor = nettrace_field (fields, "VMMinorVersion");

  for (char **folder = folders; folder[0] != NULL && folder[1] != NULL; folder++)
    if (g_ascii_strcasecmp (folder[0], "Microsoft.NETCore.App") == 0 && g_ascii_isdigit (folder[1][0]))
      return g_strconcat (".NET ", folder[1], NULL);

  /* Before .NET 5 the runtime called itself version 4. */
  return g_ascii_strtoull (major, NULL, 10) >= 5 ? g_strdup_printf (".NET %s.%s", major, minor)
                                                 : g_strdup (".NET Core");
}

static void
on_runtime_information (gpointer state, const NettraceEvent *event)
{
  NettraceContext *context = ((Process *) state)->context;
  g_autofree char *fields = nettrace_event_decode (event);
  g_autofree char *runtime = describe_runtime (fields);

  context->facts->runtime = ember_index_writer_keep (context->writer, runtime);
}

/* Our own recorder ends a trace with this. */
static void
on_capture_context (gpointer state, const NettraceEvent *event)
{
  NettraceContext *context = ((Process *) state)->context;
  EmberFacts *facts = context->facts;
  g_autofree char *fields = nettrace_event_decode (event);

  facts->context = ember_index_writer_keep (context->writer, fields);
  if (facts->process_name == NULL || facts->process_name[0] == '\0')
    facts->process_name = keep_field (state, fields, EMBER_CONTEXT_PROCESS);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceRoute routes[] = {
    { NETTRACE_PROVIDER_RUNTIME, RUNTIME_INFORMATION, on_runtime_information },
    { NETTRACE_PROVIDER_RUNDOWN, RUNTIME_INFORMATION, on_runtime_information },
    { 0 },
  };

  if (nettrace_metadata_is (metadata, "Microsoft-DotNETCore-EventPipe", "ProcessInfo"))
    return on_process_information;
  if (nettrace_metadata_is (metadata, "Emberline", "CaptureContext"))
    return on_capture_context;
  return nettrace_route (routes, metadata);
}

static void
finish (gpointer state)
{
  NettraceContext *context = ((Process *) state)->context;
  const guint16 *utc = context->header.utc;
  g_autoptr (GDateTime) started = g_date_time_new_utc (utc[0], utc[1], utc[3], utc[4], utc[5], utc[6]);

  context->facts->pid = context->header.pid;
  context->facts->n_processors = context->header.n_processors;
  if (started != NULL)
    {
      g_autofree char *text = g_date_time_format_iso8601 (started);

      context->facts->started = ember_index_writer_keep (context->writer, text);
    }
}

const NettraceTracker nettrace_process_tracker = { sizeof (Process), NULL, choose, finish, NULL };
