#include "ember-warnings.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-module-list.h"
#include "ember-vocabulary.h"
#include "heap/ember-heap-caveats.h"

#define LARGER_BUFFER _ ("Record with a larger “--buffersize” or with fewer providers.")
#define STOP_IN_ORDER \
  _ ("Stop the recording with Enter or “--duration” before the process is killed, and let it finish.")

static void
warning_clear (gpointer warning)
{
  g_free (((EmberWarning *) warning)->problem);
}

G_GNUC_PRINTF (4, 5)
static void
add (GArray *warnings, const char *code, const char *remedy, const char *format, ...)
{
  EmberWarning warning = { code, NULL, remedy };
  va_list arguments;

  va_start (arguments, format);
  warning.problem = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_array_append_val (warnings, warning);
}

static void
add_file_flaws (GArray *warnings, const gint64 *flaws)
{
  g_autofree char *offset = ember_format_count (flaws[EMBER_FLAW_TRUNCATED] + flaws[EMBER_FLAW_DAMAGED]);
  g_autofree char *n_lost = ember_format_count (flaws[EMBER_FLAW_LOST_EVENTS]);

  if (flaws[EMBER_FLAW_TRUNCATED])
    add (warnings, "truncated", STOP_IN_ORDER,
         _ ("The trace is truncated: it ends early, after byte %s. All before that is shown."), offset);
  if (flaws[EMBER_FLAW_DAMAGED])
    add (warnings, "damaged", _ ("Copy the file again from where it was recorded, as binary data."),
         _ ("The trace is damaged after byte %s. All before that is shown."), offset);
  if (flaws[EMBER_FLAW_LOST_EVENTS])
    add (warnings, "lost-events", LARGER_BUFFER,
         ngettext ("%s event was lost while recording, so counts and totals are too low.",
                   "%s events were lost while recording, so counts and totals are too low.",
                   flaws[EMBER_FLAW_LOST_EVENTS]),
         n_lost);
  if (flaws[EMBER_FLAW_NO_NAMES])
    add (warnings, "no-rundown", STOP_IN_ORDER,
         _ ("Most method names are missing, because the rundown that ends a trace is not there. Unnamed "
            "native calls count as waiting."));
  if (flaws[EMBER_FLAW_LOST_NAMES])
    add (warnings, "partial-rundown", flaws[EMBER_FLAW_LOST_EVENTS] ? LARGER_BUFFER : STOP_IN_ORDER,
         _ ("Some method names are missing, because the rundown that ends a trace is incomplete. Unnamed "
            "native calls count as waiting."));
}

static void
add_timing_flaws (GArray *warnings, const gint64 *flaws)
{
  g_autofree char *gaps = ember_format_duration (flaws[EMBER_FLAW_SAMPLER_GAPS]);
  g_autofree char *n_guessed = ember_format_count (flaws[EMBER_FLAW_GUESSED_SPANS]);

  if (flaws[EMBER_FLAW_SAMPLER_GAPS])
    add (warnings, "sampler-gaps",
         flaws[EMBER_FLAW_LOST_EVENTS]
             ? LARGER_BUFFER
             : _ ("The process was stopped, starved of processors or outside managed code."),
         _ ("There are no samples for %s of the trace, and that time is charged to no method."), gaps);
  if (flaws[EMBER_FLAW_GUESSED_SPANS])
    add (warnings, "guessed-spans",
         flaws[EMBER_FLAW_LOST_EVENTS] ? LARGER_BUFFER
                                       : _ ("The provider System.Threading.Tasks.TplEventSource:0x80:4 gives "
                                            "most operations an id of their own."),
         ngettext ("%s operation could not be told from others that ran at the same time, so its duration is "
                   "an estimate.",
                   "%s operations could not be told from others that ran at the same time, so their "
                   "durations are estimates.",
                   flaws[EMBER_FLAW_GUESSED_SPANS]),
         n_guessed);
}

static void
add_repairs (GArray *warnings, const gint64 *flaws)
{
  g_autofree char *n_skipped = ember_format_count (flaws[EMBER_FLAW_SKIPPED_RECORDS]);
  g_autofree char *n_repaired = ember_format_count (flaws[EMBER_FLAW_REPAIRED_EVENTS]);
  g_autofree char *n_rounded = ember_format_count (flaws[EMBER_FLAW_ROUNDED_WEIGHTS]);

  if (flaws[EMBER_FLAW_SKIPPED_RECORDS])
    add (warnings, "skipped-records", _ ("Totals may be too low."),
         ngettext ("%s line or record could not be read, and was left out.",
                   "%s lines or records could not be read, and were left out.",
                   flaws[EMBER_FLAW_SKIPPED_RECORDS]),
         n_skipped);
  if (flaws[EMBER_FLAW_REPAIRED_EVENTS])
    add (warnings, "repaired-events",
         _ ("Calls left open were closed, stray ends were dropped, and time was kept from stepping back."),
         ngettext ("%s event was out of order or unbalanced, and was repaired.",
                   "%s events were out of order or unbalanced, and were repaired.",
                   flaws[EMBER_FLAW_REPAIRED_EVENTS]),
         n_repaired);
  if (flaws[EMBER_FLAW_ROUNDED_WEIGHTS])
    add (warnings, "rounded-weights", _ ("Write them in a smaller unit to keep their precision."),
         ngettext ("%s weight had a fraction, and was rounded to a whole number.",
                   "%s weights had fractions, and were rounded to whole numbers.",
                   flaws[EMBER_FLAW_ROUNDED_WEIGHTS]),
         n_rounded);
}

static void
add_kernel_flaws (GArray *warnings, const EmberTrace *trace)
{
  const gint64 *flaws = trace->index->facts.flaws;
  const EmberSeries *cpu = ember_trace_find_metric (trace, "cpu");
  gint64 in_kernel = flaws[EMBER_FLAW_UNSAMPLED_KERNEL];
  double share = 100 * (double) in_kernel / (double) MAX (in_kernel + (cpu != NULL ? cpu->sum : 0), 1);
  g_autofree char *unsampled = ember_format_duration (in_kernel);
  g_autofree char *throttled = ember_format_duration (flaws[EMBER_FLAW_OVER_QUOTA]);

  if (share >= 1)
    add (
        warnings, "kernel-not-sampled",
        _ ("All thread time shows when. Sampling the kernel takes CAP_PERFMON, or kernel.perf_event_paranoid "
           "at 1 or less."),
        _ ("%s, or %.0f%% of the time on a processor, was in the kernel and not sampled. CPU time leaves it "
           "out."),
        unsampled, share);
  if (flaws[EMBER_FLAW_OVER_QUOTA])
    add (warnings, "cgroup-throttled", _ ("Raise the CPU limit of its container or service."),
         _ ("The process’s cgroup used up its CPU quota, and was throttled for %s."), throttled);
  if (flaws[EMBER_FLAW_SAMPLING_REFUSED])
    add (warnings, "sampling-refused",
         _ ("An administrator can allow it by setting kernel.perf_event_paranoid to 2, or in a container by "
            "permitting perf_event_open."),
         _ ("The kernel refused CPU sampling, so this was recorded with the runtime’s sampler, which stops "
            "only "
            "at safe points and sees no native code."));
}

static void
add_cut_stacks (GArray *warnings, const EmberTrace *trace)
{
  const EmberIndex *index = trace->index;
  g_autofree guint8 *is_cut = g_malloc0 (index->stacks->len);
  g_autofree char *count = NULL;
  gint64 n_cut = 0;

  for (guint32 id = 1; id < index->stacks->len; id++)
    {
      const EmberStackNode *stack = ember_index_stack (index, id);

      is_cut[id] = is_cut[stack->parent] ||
                   ember_index_function (index, stack->function)->role == EMBER_ROLE_CUT_MARKER;
    }
  for (gsize i = 0; trace->thread_samples != NULL && i < trace->thread_samples->length; i++)
    n_cut += is_cut[trace->thread_samples->stack[i]];

  count = ember_format_count (n_cut);
  if (n_cut > 0)
    add (warnings, "cut-stacks",
         _ ("Their outer callers are not known, so they are under a marked root. The bottom-up view is not "
            "affected."),
         ngettext ("%s sample has a stack that was cut short, as .NET’s sampler does at 100 frames.",
                   "%s samples have stacks that were cut short, as .NET’s sampler does at 100 frames.",
                   n_cut),
         count);
}

GArray *
ember_trace_list_warnings (const EmberTrace *trace)
{
  GArray *warnings = g_array_new (FALSE, FALSE, sizeof (EmberWarning));

  g_array_set_clear_func (warnings, warning_clear);
  add_file_flaws (warnings, trace->index->facts.flaws);
  for (guint i = 0; i < warnings->len; i++)
    g_array_index (warnings, EmberWarning, i).is_data_loss = TRUE;

  add_repairs (warnings, trace->index->facts.flaws);
  ember_heap_add_warnings (warnings, trace->index);
  if (trace->thread_samples == NULL && !trace->index->facts.is_untimed && trace->index->heaps->len == 0 &&
      ember_trace_find_metric (trace, "cpu") == NULL && trace->index->native->modules->len == 0)
    add (warnings, "no-samples", ember_metric_describe ("wall").advice,
         _ ("The trace has no thread samples, so it cannot show where time went."));
  add_timing_flaws (warnings, trace->index->facts.flaws);
  ember_add_native_warnings (warnings, trace);
  add_kernel_flaws (warnings, trace);
  add_cut_stacks (warnings, trace);
  return warnings;
}
