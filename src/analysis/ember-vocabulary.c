#include "ember-vocabulary.h"

#include <glib/gi18n.h>

#include "ember-format.h"

/* Naming any profile or event switches dotnet-trace's defaults off, so each of these names the sampler. */
#define DEFAULT_ADVICE N_ ("Record with “dotnet-trace collect” and no options that choose events.")
#define LOCK_ADVICE                                                                            \
  N_ ("Record with Emberline’s preset “cpu”, or with “dotnet-trace collect --profile " \
      "dotnet-sampled-thread-time --clrevents contention”.")
#define WAIT_ADVICE                                                                                                  \
  N_ ("On .NET 9 or later, record with Emberline’s preset “waits”, or with “dotnet-trace collect --profile " \
      "dotnet-sampled-thread-time --clrevents waithandle --clreventlevel verbose”.")

static const EmberMetricInfo metrics[] = {
  { "cpu", EMBER_UNIT_TIME, N_ ("CPU time"), N_ ("Time on a processor, as the kernel measured it."),
    N_ ("The runtime’s sampler does not measure it. Record with Emberline, into an .ember file.") },
  { "active", EMBER_UNIT_TIME, N_ ("Active time"),
    N_ ("An estimate: thread samples, less those in a known wait."), DEFAULT_ADVICE },
  { "wall", EMBER_UNIT_TIME, N_ ("All thread time"),
    N_ ("Every thread sample, whether the thread was running or blocked."), DEFAULT_ADVICE },
  { "off-cpu", EMBER_UNIT_TIME, N_ ("Off-CPU time"),
    N_ ("Time that threads were blocked or preempted, as the kernel measured it. The stacks are sampled."),
    N_ ("Record with “emberline-cli record --sampler perf”, or “perf record --switch-events”.") },
  { "alloc", EMBER_UNIT_BYTES, N_ ("Allocated bytes"),
    N_ ("An estimate: the runtime reports one allocation in about every 100 kB."),
    N_ ("Record with Emberline’s preset “memory”, or with “dotnet-trace collect --profile "
        "dotnet-sampled-thread-time,gc-verbose”.") },
  { "lock", EMBER_UNIT_TIME, N_ ("Lock wait"),
    N_ ("Time spent waiting for locks, as the runtime measured it."), LOCK_ADVICE },
  { "wait", EMBER_UNIT_TIME, N_ ("Other waits"),
    N_ ("Time in waits on tasks, events and semaphores. Idle threads are left out."), WAIT_ADVICE },
  { "exceptions", EMBER_UNIT_COUNT, N_ ("Exceptions"),
    N_ ("Exceptions thrown. One that crosses an await is thrown again there."), DEFAULT_ADVICE },
};

const EmberSpanKindInfo ember_span_kinds[EMBER_N_SPAN_KINDS] = {
  [EMBER_SPAN_GC_PAUSE] = { "gc", "gc", N_ ("GC pauses"), DEFAULT_ADVICE },
  [EMBER_SPAN_GC_BLOCKING] = { "gc-blocking", "gc-blocking", N_ ("Blocking GCs"), DEFAULT_ADVICE },
  [EMBER_SPAN_GC_BACKGROUND] = { "gc-background", "gc-background", N_ ("Background GCs"), DEFAULT_ADVICE },
  [EMBER_SPAN_LOCK] = { "lock", "lock", N_ ("Lock waits"), LOCK_ADVICE },
  [EMBER_SPAN_WAIT] = { "wait", "wait", N_ ("Other waits"), WAIT_ADVICE },
  [EMBER_SPAN_REQUEST] = { "request", "request", N_ ("Requests"),
                           N_ ("Record with Emberline’s preset “cpu”, or with “dotnet-trace collect "
                               "--profile dotnet-sampled-thread-time --providers "
                               "Microsoft.AspNetCore.Hosting,System.Threading.Tasks.TplEventSource:0x80:"
                               "4”.") },
  [EMBER_SPAN_HTTP] = { "http", "io", N_ ("Outbound HTTP"),
                        N_ ("Record with Emberline’s preset “requests”, or with “dotnet-trace collect "
                            "--profile dotnet-sampled-thread-time --providers "
                            "System.Net.Http,System.Threading.Tasks.TplEventSource:0x80:4”.") },
  [EMBER_SPAN_CONNECT] = { "connect", "io", N_ ("Socket connects"),
                           N_ ("Record with Emberline’s preset “waits”, or with “dotnet-trace collect "
                               "--profile dotnet-sampled-thread-time --providers System.Net.Sockets”.") },
  [EMBER_SPAN_QUERY] = { "query", "query", N_ ("Database commands"),
                         N_ ("Record with Emberline’s preset “requests”, or with “dotnet-trace collect "
                             "--profile dotnet-sampled-thread-time,database”.") },
  [EMBER_SPAN_FILE] = { "file", "io", N_ ("File IO (sampled)"), DEFAULT_ADVICE },
  [EMBER_SPAN_SOCKET] = { "socket", "io", N_ ("Socket IO (sampled)"),
                          N_ ("Record with Emberline, into an .ember file.") },
  [EMBER_SPAN_EXCEPTION] = { "exception", "exception", N_ ("Exceptions"), DEFAULT_ADVICE },
  [EMBER_SPAN_POOL] = { "pool", "pool", N_ ("Pool adjustments"), DEFAULT_ADVICE },
  [EMBER_SPAN_JIT] = { "jit", "jit", N_ ("JIT"),
                       N_ ("Record with “dotnet-trace collect --profile dotnet-sampled-thread-time "
                           "--clrevents jit --clreventlevel verbose”.") },
  [EMBER_SPAN_ACTIVITY] = { "activity", "activity", N_ ("Activities"),
                            N_ ("Add the name of your EventSource to “--providers”. The manual shows how to "
                                "record an ActivitySource.") },
};

EmberMetricInfo
ember_metric_describe (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (metrics); i++)
    if (g_str_equal (metrics[i].name, name))
      return (EmberMetricInfo){ metrics[i].name, metrics[i].unit, _ (metrics[i].label),
                                _ (metrics[i].description), _ (metrics[i].advice) };
  if (g_str_equal (name, "samples"))
    return (EmberMetricInfo){ name, EMBER_UNIT_COUNT, _ ("Samples"),
                              _ ("The file’s own counts. It does not say what one stands for.") };
  return (EmberMetricInfo){ name, EMBER_UNIT_COUNT, name, _ ("A metric that the file defines.") };
}

/* A trace does not say which events were switched on, so silence can mean either. */
static char *
describe_absence (const char *label, const char *advice)
{
  /* Translators: such as "Lock waits: not recorded, or none happened. Record with …" */
  return g_strdup_printf (_ ("%s: not recorded, or none happened. %s"), label, advice != NULL ? advice : "");
}

char *
ember_metric_dup_absence (const char *name)
{
  EmberMetricInfo metric = ember_metric_describe (name);

  if (g_strv_contains ((const char *[]){ "lock", "wait", "exceptions", NULL }, name))
    return describe_absence (metric.label, metric.advice);
  /* Translators: such as "Allocated bytes: not recorded. Record with …" */
  return g_strdup_printf (_ ("%s: not recorded. %s"), metric.label,
                          metric.advice != NULL ? metric.advice : "");
}

char *
ember_span_kind_dup_absence (const EmberTrace *trace, EmberSpanKind kind)
{
  const char *label = _ (ember_span_kinds[kind].label);

  if (ember_trace_has_recorded (trace, kind))
    /* Translators: such as "GC pauses: no events." */
    return g_strdup_printf (_ ("%s: no events."), label);
  return describe_absence (label, _ (ember_span_kinds[kind].advice));
}

const char *
ember_span_get_caveat (const EmberSpan *span)
{
  if (span->flags & EMBER_SPAN_FAILED)
    return _ ("It failed.");
  if (span->flags & EMBER_SPAN_UNFINISHED)
    return _ ("Its end is not in the trace, so it took at least this long.");
  if ((span->flags & EMBER_SPAN_SAMPLED) && !(span->flags & EMBER_SPAN_INFERRED))
    return _ ("The kernel timed it. What it waited on, and its stack, were sampled from /proc.");
  if (span->flags & EMBER_SPAN_INFERRED)
    return _ ("Inferred from samples: its times are approximate, and it may be several calls.");
  if (span->flags & EMBER_SPAN_GUESSED)
    return _ ("Its end could not be told from that of another, so its duration is an estimate.");
  if (span->flags & EMBER_SPAN_UNTIMED)
    return _ ("Only its start or its end was recorded, so its duration is not known.");
  return NULL;
}

char *
ember_span_dup_duration (const EmberSpan *span)
{
  g_autofree char *duration = ember_format_duration (span->duration);

  if ((span->flags & EMBER_SPAN_UNTIMED) || span->kind == EMBER_SPAN_EXCEPTION ||
      span->kind == EMBER_SPAN_POOL)
    return g_strdup ("–");
  return g_strconcat (span->flags & EMBER_SPAN_UNFINISHED                        ? "≥ "
                      : span->flags & (EMBER_SPAN_GUESSED | EMBER_SPAN_INFERRED) ? "≈ "
                                                                                 : "",
                      duration, NULL);
}

const char *
ember_counters_get_absence (void)
{
  return _ ("Counters: not recorded. Record with “dotnet-trace collect --profile dotnet-sampled-thread-time "
            "--providers System.Runtime:0:4:EventCounterIntervalSec=1”.");
}

const char *
ember_owner_get_label (EmberOwner owner)
{
  /* Translators: these five say whose code a method is. */
  static const char *const labels[] = { N_ ("Mine"), N_ ("Libraries"), N_ ("Framework"), N_ ("Runtime"),
                                        N_ ("Native") };

  return _ (labels[owner]);
}

const char *
ember_state_get_label (EmberState state)
{
  static const char *const labels[] = {
    N_ ("Running"),
    N_ ("Idle"),
    N_ ("Waiting for a lock"),
    N_ ("Blocked on file IO"),
    N_ ("Blocked on the network"),
    N_ ("Waiting"),
    N_ ("Preempted"),
  };

  return _ (labels[state]);
}

const char *
ember_trait_get_label (EmberTrait trait)
{
  /* Translators: these are kinds of object that a C# compiler makes. */
  static const char *const labels[] = { NULL, N_ ("closure"), N_ ("delegate"), N_ ("async state") };

  return trait != EMBER_TRAIT_NONE ? _ (labels[trait]) : "";
}

char *
ember_symbol_dup_origin (const EmberSymbol *symbol)
{
  GString *text = g_string_new (ember_owner_get_label (symbol->owner));

  if (symbol->name_space[0] != '\0')
    g_string_append_printf (text, " · %s", symbol->name_space);
  if (symbol->module[0] != '\0' && !g_str_equal (symbol->module, symbol->name_space))
    g_string_append_printf (text, " · %s", symbol->module);
  return g_string_free (text, FALSE);
}

char *
ember_query_dup_threads_label (const EmberTrace *trace, const EmberQuery *query)
{
  guint32 last = 0;
  guint count = 0;

  for (guint32 thread = 0; thread < trace->index->threads->len; thread++)
    if (ember_query_has_thread (query, thread))
      {
        last = thread;
        count++;
      }
  return count == 1 ? ember_trace_dup_thread_label (trace, last)
                    : g_strdup_printf (ngettext ("%u thread", "%u threads", count), count);
}

char *
ember_query_dup_description (const EmberTrace *trace, const EmberQuery *query)
{
  GString *text = g_string_new (ember_metric_describe (ember_trace_get_metric_name (trace, query)).label);
  g_autofree char *filter = ember_filter_dup_text (query->filter, FALSE);

  if (!ember_range_is_whole (query->range))
    {
      g_autofree char *range = ember_format_range (ember_trace_clamp (trace, query->range));

      g_string_append_printf (text, " · %s", range);
    }
  if (query->threads != NULL)
    {
      g_autofree char *threads = ember_query_dup_threads_label (trace, query);

      g_string_append_printf (text, " · %s", threads);
    }
  if (query->object_type != 0)
    g_string_append_printf (text, " · %s", ember_index_object_type (trace->index, query->object_type)->label);
  if (filter[0] != '\0')
    g_string_append_printf (text, " · %s", filter);
  if (query->shape.collapses_recursion)
    g_string_append_printf (text, " · %s", _ ("recursion collapsed"));
  if (query->shape.frames != EMBER_FRAMES_ALL)
    g_string_append_printf (text, " · %s", _ ("my code"));
  return g_string_free (text, FALSE);
}
