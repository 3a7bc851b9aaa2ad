#include "findings/ember-known-calls.h"

#include <glib/gi18n.h>
#include <string.h>

#define REGEX "System.Text.RegularExpressions."
#define THREADING "System.Threading."

/* A name must begin with `start`, and have `part` somewhere after that. The first row to match wins. */
static const struct
{
  const char *start;
  const char *part;
  EmberKnownCall call;
} calls[] = {
  { THREADING "PortableThreadPool+WorkerThread.WorkerThreadStart", "", { .places = EMBER_ON_POOL } },
  { THREADING "ThreadPoolWorkQueue.Dispatch", "", { .places = EMBER_ON_POOL | EMBER_RESUMES } },
  { THREADING "ExecutionContext.Run", "", { .places = EMBER_RESUMES } },
  { THREADING "Tasks.AwaitTaskContinuation.", "", { .places = EMBER_RESUMES } },
  { THREADING "Tasks.Task.RunContinuations", "", { .places = EMBER_RESUMES } },
  { "System.Runtime.CompilerServices.", "StateMachineBox`", { .places = EMBER_RESUMES } },
  { THREADING "Tasks.Task", "BlockingWait", { .places = EMBER_WAITS_FOR_TASK } },
  { THREADING "Tasks.Task.InternalWait", "", { .places = EMBER_WAITS_FOR_TASK } },
  { THREADING "Tasks.Task.Wait", "", { .places = EMBER_WAITS_FOR_TASK } },
  { THREADING "Tasks.Task`1", "Result", { .places = EMBER_WAITS_FOR_TASK } },
  { THREADING "LowLevelLock.", "", { .places = EMBER_IN_PLUMBING } },
  { THREADING "LowLevelSpinWaiter.", "", { .places = EMBER_IN_PLUMBING } },
  { THREADING "SemaphoreSlim.Wait", "", { .places = EMBER_WAITS_FOR_TURN } },
  { "Microsoft.AspNetCore.Server.", "ProcessRequest", { .places = EMBER_IN_REQUEST } },
  { "Microsoft.AspNetCore.Routing.EndpointMiddleware", "", { .places = EMBER_IN_REQUEST } },
  { "Microsoft.AspNetCore.Mvc.Infrastructure.", "Invoker", { .places = EMBER_IN_REQUEST } },
  { "Grpc.AspNetCore.Server.", "CallHandler", { .places = EMBER_IN_REQUEST } },
  { "dynamicClass.lambda_method", "", { .places = EMBER_STANDS_IN } },
  { "System.Windows.Forms.Application", "Run", { .places = EMBER_IN_EVENT_LOOP } },
  { "System.Windows.Threading.Dispatcher.", "PushFrame", { .places = EMBER_IN_EVENT_LOOP } },
  { "Avalonia.", "Loop", { .places = EMBER_IN_EVENT_LOOP } },
  { "Gtk.Application.Run", "", { .places = EMBER_IN_EVENT_LOOP } },
  { "Gio.Application.Run", "", { .places = EMBER_IN_EVENT_LOOP } },
  { "GLib.MainLoop.Run", "", { .places = EMBER_IN_EVENT_LOOP } },
  { "Tizen.Applications.", "Backend.Run", { .places = EMBER_IN_EVENT_LOOP } },

  { REGEX "Regex..ctor", "", { EMBER_WORK_REGEX_BUILDING } },
  { REGEX "Regex.Init", "", { EMBER_WORK_REGEX_BUILDING } },
  { REGEX "RegexParser.", "", { EMBER_WORK_REGEX_BUILDING } },
  { REGEX "RegexWriter.", "", { EMBER_WORK_REGEX_BUILDING } },
  { REGEX, "Compiler.", { EMBER_WORK_REGEX_BUILDING } },
  { REGEX, "", { EMBER_WORK_REGEX_MATCHING } },
  { "System.Text.Json.", "DefaultJsonTypeInfoResolver.", { EMBER_WORK_SERIALIZER_SETUP } },
  { "System.Xml.Serialization.XmlSerializer..ctor", "", { EMBER_WORK_SERIALIZER_SETUP } },
  { "Newtonsoft.Json.", "ContractResolver.CreateContract", { EMBER_WORK_SERIALIZER_SETUP } },
  { "System.Text.Json.", "", { EMBER_WORK_SERIALIZATION } },
  { "System.Xml.", "", { EMBER_WORK_SERIALIZATION } },
  { "System.Runtime.Serialization.", "", { EMBER_WORK_SERIALIZATION } },
  { "Newtonsoft.Json.", "", { EMBER_WORK_SERIALIZATION } },
  { "Google.Protobuf.", "", { EMBER_WORK_SERIALIZATION } },
  { "MessagePack.", "", { EMBER_WORK_SERIALIZATION } },
  { "YamlDotNet.", "", { EMBER_WORK_SERIALIZATION } },
  { "System.String.Concat", "", { EMBER_WORK_STRINGS } },
  { "System.String.Format", "", { EMBER_WORK_STRINGS } },
  { "System.String.Join", "", { EMBER_WORK_STRINGS } },
  { "System.String.Replace", "", { EMBER_WORK_STRINGS } },
  { "System.String.Split", "", { EMBER_WORK_STRINGS } },
  { "System.String.Substring", "", { EMBER_WORK_STRINGS } },
  { "System.Text.StringBuilder.", "", { EMBER_WORK_STRINGS } },
  { "System.Runtime.CompilerServices.DefaultInterpolatedStringHandler.", "", { EMBER_WORK_STRINGS } },
  { "System.Linq.Expressions.", "Compile", { EMBER_WORK_CODE_GENERATION } },
  { "System.Reflection.Emit.", "", { EMBER_WORK_CODE_GENERATION } },
  { "System.Reflection.", "", { EMBER_WORK_REFLECTION } },
  { "System.RuntimeType", "", { EMBER_WORK_REFLECTION } },
  { "System.Type.Get", "", { EMBER_WORK_REFLECTION } },
  { "System.Activator.", "", { EMBER_WORK_REFLECTION } },
  { "System.Attribute.", "", { EMBER_WORK_REFLECTION } },
  { "Microsoft.Extensions.Logging.", "", { EMBER_WORK_LOGGING } },
  { "Serilog.", "", { EMBER_WORK_LOGGING } },
  { "NLog.", "", { EMBER_WORK_LOGGING } },
  { "log4net.", "", { EMBER_WORK_LOGGING } },
  { "System.Console.Write", "", { EMBER_WORK_LOGGING } },
  { "System.Diagnostics.Trace.", "", { EMBER_WORK_LOGGING } },
  { "System.Security.Cryptography.", "", { EMBER_WORK_HASHING } },
  { "System.IO.Compression.", "", { EMBER_WORK_COMPRESSION } },
  { "Microsoft.EntityFrameworkCore.", "", { EMBER_WORK_DATABASE } },
  { "Microsoft.Data.", "", { EMBER_WORK_DATABASE } },
  { "System.Data.", "Command", { EMBER_WORK_DATABASE } },
  { "Npgsql.", "", { EMBER_WORK_DATABASE } },
  { "MySqlConnector.", "", { EMBER_WORK_DATABASE } },
  { "Dapper.", "", { EMBER_WORK_DATABASE } },
  { "StackExchange.Redis.", "", { EMBER_WORK_DATABASE } },
  { "System.Net.Http.", "", { EMBER_WORK_NETWORK } },
  { "System.Net.WebClient.", "", { EMBER_WORK_NETWORK } },
  { "System.Net.Dns.", "", { EMBER_WORK_NETWORK } },
  { "System.IO.File", "", { EMBER_WORK_FILES } },
  { "System.IO.Directory", "", { EMBER_WORK_FILES } },
  { "System.IO.Strategies.", "", { EMBER_WORK_FILES } },
  { "Microsoft.Win32.SafeHandles.SafeFileHandle.", "", { EMBER_WORK_FILES } },
  { THREADING "Tasks.Parallel.", "", { EMBER_WORK_PARALLEL } },
  { THREADING "Tasks.TaskReplicator", "", { EMBER_WORK_PARALLEL } },
  { "System.Linq.Parallel", "", { EMBER_WORK_PARALLEL } },
  { "System.GC.", "Collect", { EMBER_WORK_COLLECTING } },
  { "System.GC.GetTotalMemory", "", { EMBER_WORK_COLLECTING } },
  { "System.Runtime.EH.", "", { EMBER_WORK_THROWING } },
  { "System.Runtime.StackFrameIterator.", "", { EMBER_WORK_THROWING } },
  { "System.Runtime.ExceptionServices.", "", { EMBER_WORK_THROWING } },
  { "System.", "Exception..ctor", { EMBER_WORK_THROWING } },
  { "System.ThrowHelper.Throw", "Exception", { EMBER_WORK_THROWING } },
  { "System.Number.Throw", "", { EMBER_WORK_THROWING } },
};

static const struct
{
  const char *label;
  const char *remedy;
} works[EMBER_N_KNOWN_WORKS] = {
  /* Translators: each of these phrases follows "80% of it goes to". */
  [EMBER_WORK_UNKNOWN] = { N_ ("other work") },
  [EMBER_WORK_REGEX_MATCHING] = { N_ ("matching regular expressions"),
                                  N_ ("Use [GeneratedRegex], anchor the pattern, or replace it with a plain "
                                      "string search.") },
  [EMBER_WORK_SERIALIZATION] = { N_ ("serialization"),
                                 N_ ("Serialize less or less often: keep the result, write straight to the "
                                     "stream, or use a source-generated serializer.") },
  [EMBER_WORK_STRINGS] = { N_ ("string building"), N_ ("Append to one StringBuilder, or work on spans, "
                                                       "instead of making a new string at each step.") },
  [EMBER_WORK_REFLECTION] = { N_ ("reflection"), N_ ("Look members up once and keep a delegate to them, or "
                                                     "generate the code at build time.") },
  [EMBER_WORK_LOGGING] = { N_ ("logging"), N_ ("Log less on this path: raise the level, test IsEnabled "
                                               "first, or use [LoggerMessage].") },
  [EMBER_WORK_HASHING] = { N_ ("cryptography"), N_ ("Keep keys and hashes that do not change, instead of "
                                                    "deriving them on each call.") },
  [EMBER_WORK_COMPRESSION] = { N_ ("compression"),
                               N_ ("Choose a faster level, or keep the compressed result.") },
  [EMBER_WORK_DATABASE] = { N_ ("database calls"),
                            N_ ("Fetch fewer rows and columns, add an index, or read without tracking.") },
  [EMBER_WORK_NETWORK] = { N_ ("network calls"), N_ ("Make fewer calls, and share one HttpClient.") },
  [EMBER_WORK_FILES] = { N_ ("file access"),
                         N_ ("Keep the file open or its contents in memory, and work in larger blocks.") },
  [EMBER_WORK_PARALLEL] = { N_ ("parallel loops") },
  [EMBER_WORK_REGEX_BUILDING] = { N_ ("building a new Regex"),
                                  N_ ("Build the Regex once, in a static field or with [GeneratedRegex].") },
  [EMBER_WORK_SERIALIZER_SETUP] = { N_ ("setting up serialization"),
                                    N_ ("Keep one serializer, or one set of options, in a static field: each "
                                        "new one inspects your types again.") },
  [EMBER_WORK_CODE_GENERATION] = { N_ ("generating code"),
                                   N_ ("Compile each expression once, and keep the delegate.") },
  [EMBER_WORK_COLLECTING] = { N_ ("forced collections"), N_ ("Remove the call to GC.Collect, and let the "
                                                             "runtime choose when to collect.") },
  [EMBER_WORK_THROWING] = { N_ ("throwing exceptions"),
                            N_ ("Test for the expected case instead of catching it: use TryParse or "
                                "TryGetValue, or return a result.") },
};

EmberKnownCall
ember_known_call_look_up (const EmberFunction *function)
{
  if (function->owner == EMBER_OWNER_MINE)
    return (EmberKnownCall){ 0 };
  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    if (function->name[0] == calls[i].start[0] && g_str_has_prefix (function->name, calls[i].start) &&
        strstr (function->name + strlen (calls[i].start), calls[i].part) != NULL)
      return calls[i].call;
  return (EmberKnownCall){ 0 };
}

const char *
ember_known_work_get_label (EmberKnownWork work)
{
  return _ (works[work].label);
}

const char *
ember_known_work_get_remedy (EmberKnownWork work)
{
  return works[work].remedy != NULL ? _ (works[work].remedy) : NULL;
}
