/* What counters alone suggest. They cannot name a method, so each finding names the recording that would. */

#include <glib/gi18n.h>

#include "findings/ember-counters.h"
#include "findings/ember-rules.h"

#define LEAST_POINTS 3
#define BUSY_LOAD 0.7
#define PAUSE_SHARE 0.05
#define ALLOCATION_RATE 100e6
#define CONTENTION_RATE 50.0
#define EXCEPTION_RATE 50.0
#define LEAST_QUEUE 3
#define LEAST_POOL_GROWTH 3
#define SPARE_CPU_SHARE 0.8
#define JIT_SHARE 0.5
#define THROTTLED_SHARE 0.1
#define CRITICAL_THROTTLED_SHARE 0.5
#define LEAST_HEAP_GROWTH 8e6
#define LEAST_HEAP_FACTOR 1.25

typedef struct
{
  const EmberCounters *counters;
  EmberInquiry *inquiry;
  guint kinds;
} Watch;

/* One reading may be of the moment of attaching, which costs the process something itself. */
static EmberReading
read_signal (const Watch *watch, EmberSignal signal)
{
  EmberReading reading = ember_counters_read (watch->counters, signal);

  return reading.n_points >= LEAST_POINTS ? reading : (EmberReading){ 0 };
}

/* @load is the share of the time, or of one processor, that it is thought to cost. */
static EmberFinding *
report (const Watch *watch, EmberFindingKind kind, double load, const char *preset, const char *remedy)
{
  EmberInquiry *inquiry = watch->inquiry;
  EmberFinding *finding = ember_inquiry_report (
      inquiry, kind, EMBER_SEVERITY_WARNING, 0,
      (EmberCharge){ (gint64) (CLAMP (load, 0, 100) * (double) MIN (inquiry->duration, EMBER_TIME_LIMIT)) },
      NULL);

  finding->preset = preset;
  finding->remedy = remedy;
  return finding;
}

static gboolean
wants (const Watch *watch, EmberFindingKind kind)
{
  return (watch->kinds & 1u << kind) != 0;
}

static void
examine_memory (const Watch *watch, double cpu_load)
{
  EmberInquiry *inquiry = watch->inquiry;
  EmberReading paused = read_signal (watch, EMBER_SIGNAL_PAUSE_SHARE);
  EmberReading allocation = read_signal (watch, EMBER_SIGNAL_ALLOCATION);
  EmberReading heap = read_signal (watch, EMBER_SIGNAL_OLD_HEAP);
  const char *remedy = _ ("Record allocations, to see which method makes them.");

  if (wants (watch, EMBER_FINDING_GC_PAUSE) && paused.mean >= PAUSE_SHARE)
    ember_finding_add_clause (
        report (watch, EMBER_FINDING_GC_PAUSE, cpu_load + paused.mean, "memory", remedy),
        _ ("GC pauses stop the process for %s of the time"), ember_say_share (inquiry, paused.mean));
  else if (wants (watch, EMBER_FINDING_ALLOCATION) && allocation.mean >= ALLOCATION_RATE)
    ember_finding_add_clause (
        report (watch, EMBER_FINDING_ALLOCATION, allocation.mean / 1e9, "memory", remedy),
        _ ("The process allocates %s a second"), ember_say_bytes (inquiry, allocation.mean));

  /* The size reads 0 until the first collection. */
  if (wants (watch, EMBER_FINDING_HEAP_GROWTH) && heap.n_rises > LEAST_POINTS && heap.n_falls == 0 &&
      heap.first > 0 && heap.last - heap.first >= LEAST_HEAP_GROWTH &&
      heap.last >= LEAST_HEAP_FACTOR * heap.first)
    ember_finding_add_clause (report (watch, EMBER_FINDING_HEAP_GROWTH, 0.5, "memory",
                                      _ ("Take two heap snapshots some time apart and compare them, to see "
                                         "which type grows and what keeps it alive.")),
                              _ ("Gen 2 climbs from %s to %s and never falls"),
                              ember_say_bytes (inquiry, heap.first), ember_say_bytes (inquiry, heap.last));
}

static void
examine_waiting (const Watch *watch, double cpu_share)
{
  EmberInquiry *inquiry = watch->inquiry;
  EmberReading queue = read_signal (watch, EMBER_SIGNAL_POOL_QUEUE);
  EmberReading threads = read_signal (watch, EMBER_SIGNAL_POOL_THREADS);
  EmberReading contentions = read_signal (watch, EMBER_SIGNAL_CONTENTIONS);
  const char *remedy = _ ("Record waits, to see which method blocks.");

  if (wants (watch, EMBER_FINDING_LOCK) && contentions.mean >= CONTENTION_RATE)
    ember_finding_add_clause (report (watch, EMBER_FINDING_LOCK, 1, "waits", remedy),
                              _ ("Threads find a lock taken %s times a second"),
                              ember_say_count (inquiry, contentions.mean));
  if (wants (watch, EMBER_FINDING_STARVATION) && queue.mean >= LEAST_QUEUE && cpu_share < SPARE_CPU_SHARE &&
      threads.highest >= threads.first + LEAST_POOL_GROWTH)
    ember_finding_add_clause (
        report (watch, EMBER_FINDING_STARVATION, threads.highest - threads.first, "waits", remedy),
        _ ("Up to %s work items queue and the pool grows from %s to %s threads, while processors are free"),
        ember_say_count (inquiry, queue.highest), ember_say_count (inquiry, threads.first),
        ember_say_count (inquiry, threads.highest));
}

static void
examine_running (const Watch *watch, double cpu_load)
{
  EmberInquiry *inquiry = watch->inquiry;
  EmberReading exceptions = read_signal (watch, EMBER_SIGNAL_EXCEPTIONS);
  EmberReading compiling = read_signal (watch, EMBER_SIGNAL_JIT_SHARE);

  if (wants (watch, EMBER_FINDING_EXCEPTIONS) && exceptions.mean >= EXCEPTION_RATE)
    ember_finding_add_clause (report (watch, EMBER_FINDING_EXCEPTIONS, exceptions.mean * 50e-6, "cpu",
                                      _ ("Record the process, to see which method throws them.")),
                              _ ("The process throws %s exceptions a second"),
                              ember_say_count (inquiry, exceptions.mean));
  if (wants (watch, EMBER_FINDING_WARM_UP) && compiling.mean >= JIT_SHARE && compiling.last >= JIT_SHARE)
    {
      EmberFinding *finding = report (watch, EMBER_FINDING_WARM_UP, compiling.mean, "cpu",
                                      _ ("Let the process warm up before you record it."));

      finding->severity = EMBER_SEVERITY_INFO;
      ember_finding_add_clause (finding, _ ("The JIT is compiling for %s of the time"),
                                ember_say_share (inquiry, compiling.mean));
    }
  if (wants (watch, EMBER_FINDING_HOT_METHOD) && cpu_load - compiling.mean >= BUSY_LOAD)
    ember_finding_add_clause (report (watch, EMBER_FINDING_HOT_METHOD, cpu_load / 2, "cpu",
                                      _ ("Record the process, to see which method runs.")),
                              _ ("The process keeps %s processors busy"),
                              ember_say_count (inquiry, cpu_load));
}

static void
examine_quota (const Watch *watch)
{
  EmberReading throttled = ember_counters_read (watch->counters, EMBER_SIGNAL_THROTTLED_SHARE);
  EmberFinding *finding;

  if (throttled.mean < THROTTLED_SHARE)
    return;
  finding = report (watch, EMBER_FINDING_THROTTLED, 2 * throttled.mean, "cpu",
                    _ ("Raise the container’s CPU limit, or do less work: while it is throttled, every "
                       "method and every pause looks slower than it is."));
  finding->severity = ember_severity_if (TRUE, throttled.mean >= CRITICAL_THROTTLED_SHARE);
  ember_finding_add_clause (
      finding, _ ("The process hits its CPU quota, and is stopped, in %s of the scheduler’s periods"),
      ember_say_share (watch->inquiry, throttled.mean));
}

void
ember_counters_examine (const EmberCounters *self, EmberInquiry *inquiry, guint n_processors, guint kinds)
{
  Watch watch = { self, inquiry, kinds };
  double share = read_signal (&watch, EMBER_SIGNAL_CPU_SHARE).mean;
  double load = read_signal (&watch, EMBER_SIGNAL_CPU_LOAD).mean;

  load = load > 0 ? load : share * MAX (n_processors, 1);
  share = share > 0 || n_processors == 0 ? share : load / n_processors;
  examine_memory (&watch, load);
  examine_waiting (&watch, share);
  examine_running (&watch, load);
  examine_quota (&watch);
}

/* Counters are of the whole process, and speak only where the trace has nothing better. */
void
ember_rule_counters (EmberInquiry *inquiry)
{
  const EmberTrace *trace = inquiry->trace;
  EmberCounters counters = ember_counters_of_inquiry (inquiry);
  guint kinds = 0;

  if (inquiry->samples == NULL)
    kinds |= 1u << EMBER_FINDING_HOT_METHOD | 1u << EMBER_FINDING_STARVATION | 1u << EMBER_FINDING_WARM_UP;
  if (inquiry->samples == NULL && !ember_trace_has_recorded (trace, EMBER_SPAN_LOCK))
    kinds |= 1u << EMBER_FINDING_LOCK;
  if (!ember_trace_has_recorded (trace, EMBER_SPAN_GC_PAUSE))
    kinds |= 1u << EMBER_FINDING_GC_PAUSE | 1u << EMBER_FINDING_HEAP_GROWTH;
  if (ember_trace_find_metric (trace, "alloc") == NULL &&
      ember_inquiry_find_warning (inquiry, EMBER_FINDING_GC_PAUSE) == NULL)
    kinds |= 1u << EMBER_FINDING_ALLOCATION;
  if (ember_trace_find_metric (trace, "exceptions") == NULL)
    kinds |= 1u << EMBER_FINDING_EXCEPTIONS;
  ember_counters_examine (&counters, inquiry,
                          (guint) CLAMP (trace->index->facts.n_processors, 0, G_MAXUINT16), kinds);
}
