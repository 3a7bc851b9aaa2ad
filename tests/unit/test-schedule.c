/* What the kernel's switches, and looks at /proc, make of a thread's time. */

#include "ember-container-writer.h"
#include "ember-lanes.h"
#include "native/native-recording.h"
#include "native/native-schedule.h"

#define MS EMBER_MILLISECOND

typedef struct
{
  EmberDatabase *database;
  EmberIndexWriter *writer;
  NativeSchedule *schedule;
  guint32 thread;
  guint32 stack; /* the user's own function, "work" */
  EmberTrace *trace;
} Fixture;

static void
set_up (Fixture *self, gconstpointer data)
{
  EmberFunction work = { "work", "", "app", "", "", "work", "work", EMBER_OWNER_MINE };
  guint32 frame;

  self->database = ember_database_create (NULL);
  self->writer = ember_index_writer_new (self->database);
  self->schedule = native_schedule_new (self->writer);
  self->thread = ember_index_writer_intern_thread (self->writer, 7);
  frame = ember_index_writer_add_frame (self->writer, 0);
  ember_index_writer_name_frame (self->writer, frame, ember_index_writer_add_function (self->writer, &work));
  self->stack = ember_index_writer_intern_stack (self->writer, 0, frame);
}

static void
load (Fixture *self)
{
  g_assert_true (ember_index_writer_finish (self->writer, NULL));
  self->trace = ember_trace_new (ember_index_load (self->database, NULL));
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  native_schedule_free (self->schedule);
  ember_index_writer_free (self->writer);
  ember_trace_unref (self->trace);
}

/* A character is a millisecond: # runs and is sampled, k runs and is not, p is preempted, and the
 * rest are blocked. In L the thread was seen waiting for a lock. The thread exits at the end. */
static void
draw (Fixture *self, const char *picture)
{
  gint64 end = (gint64) strlen (picture) * MS;
  int last = -1;

  for (gint64 time = 0; time < end; time += MS)
    {
      char state = picture[time / MS];
      int kind = state == '#' || state == 'k' ? NATIVE_SWITCH_IN
                 : state == 'p'               ? NATIVE_SWITCH_PREEMPTED
                                              : NATIVE_SWITCH_BLOCKED;

      if (kind != last)
        native_schedule_switch (self->schedule, self->thread, time, kind);
      last = kind;
      if (state == '#')
        native_schedule_sample (self->schedule, &(EmberSample){ time + MS, MS, self->stack, self->thread });
      if (state != 'L')
        continue;
      native_schedule_add_wait (self->schedule, self->thread,
                                &(NativeWait){ time + MS / 2, end, NATIVE_REASON_LOCK });
      native_schedule_wait_stack (self->schedule, self->thread, time + MS / 2, self->stack);
    }
  native_schedule_exit (self->schedule, self->thread, end);
  ember_index_writer_get_facts (self->writer)->end = 2 * end;
  native_schedule_finish (self->schedule, 2 * end, TRUE);
  load (self);
}

/* Asserts the thread's row, drawn with # for running, p, L for a lock and w for any other wait. */
static void
assert_row (const Fixture *self, const char *expected)
{
  g_autoptr (EmberLanes) lanes = ember_lanes_new (self->trace);
  const GArray *runs = g_array_index (lanes->threads, EmberThreadLane, 0).runs;
  g_autoptr (GString) row = g_string_new (NULL);

  for (guint i = 0; i < runs->len; i++)
    for (gint64 time = g_array_index (runs, EmberRun, i).start; time < g_array_index (runs, EmberRun, i).end;
         time += MS)
      g_string_append_c (row, "#.Lfnwp"[g_array_index (runs, EmberRun, i).state]);
  g_assert_cmpstr (row->str, ==, expected);
}

static gint64
get_flaw (const Fixture *self, EmberFlaw flaw)
{
  return self->trace->index->facts.flaws[flaw];
}

static void
test_blocked_is_told_from_preempted (Fixture *self, gconstpointer data)
{
  draw (self, "##ppp#....##");
  assert_row (self, "##ppp#wwww##");
  g_assert_cmpint (ember_trace_find_metric (self->trace, "off-cpu")->sum, ==, 7 * MS);
  g_assert_cmpint (get_flaw (self, EMBER_FLAW_UNSAMPLED_KERNEL), ==, 0);
}

static void
test_time_without_samples_was_in_the_kernel (Fixture *self, gconstpointer data)
{
  draw (self, "#kkk..kk##k#");
  assert_row (self, "####ww######");
  g_assert_cmpint (get_flaw (self, EMBER_FLAW_UNSAMPLED_KERNEL), ==, 6 * MS);
}

static void
test_lost_samples_are_not_blamed_on_the_kernel (Fixture *self, gconstpointer data)
{
  ember_index_writer_get_facts (self->writer)->flaws[EMBER_FLAW_LOST_SAMPLES] = 3;
  draw (self, "#kkk#");
  g_assert_cmpint (get_flaw (self, EMBER_FLAW_UNSAMPLED_KERNEL), ==, 0);
}

static void
test_an_unseen_wait_is_like_one_of_its_length (Fixture *self, gconstpointer data)
{
  const EmberSpan *spans;

  draw (self, "#..L.#.#.....#");
  assert_row (self, "#LLLL#w#LLLLL#");
  g_assert_cmpuint (self->trace->spans[EMBER_SPAN_LOCK]->len, ==, 2);
  spans = (const EmberSpan *) self->trace->spans[EMBER_SPAN_LOCK]->data;
  g_assert_cmpint (spans[0].start, ==, MS);
  g_assert_cmpint (spans[0].duration, ==, 4 * MS);
  g_assert_cmpuint (spans[0].flags, ==, EMBER_SPAN_SAMPLED);
  g_assert_cmpuint (spans[1].flags, ==, EMBER_SPAN_SAMPLED | EMBER_SPAN_INFERRED);
  g_assert_cmpuint (spans[1].stack, ==, self->stack);
}

static void
test_a_runtime_reports_its_own_locks (Fixture *self, gconstpointer data)
{
  native_schedule_set_managed (self->schedule);
  draw (self, "#L.#");
  assert_row (self, "#LL#");
  g_assert_cmpuint (self->trace->spans[EMBER_SPAN_LOCK]->len, ==, 0);
}

static const EmberPoint *
find_points (const Fixture *self, const char *name)
{
  for (guint32 id = 1; id < self->trace->index->counters->len; id++)
    if (g_str_equal (ember_index_counter (self->trace->index, id)->name, name))
      return (const EmberPoint *) ember_index_counter (self->trace->index, id)->points->data;
  g_assert_not_reached ();
}

static void
test_log_without_switches (Fixture *self, gconstpointer data)
{
  static const char log[] = "emberline-proc\t1000000000\t7\t0\trefused\n"
                            "io\t1001000000\t0\t0\t0\n"
                            "quota\t1001000000\t500\t10\t1\t1000\n"
                            "wait\t1010000000\t7\tD\tfsync\t\t/srv/orders.db\n"
                            "run\t1030000000\t7\n"
                            "of-a-later-release\t1030000000\n"
                            "wait\t1400000000\t7\tS\t\tsk_wait_data\t\n"
                            "io\t1501000000\t0\t0\t3000000\n"
                            "quota\t1501000000\t500\t15\t5\t201000\n"
                            "end\t1600000000\t7\n";
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp (NULL, &stream, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new_static (log, strlen (log));
  g_autoptr (EmberContainerWriter) packer = ember_container_writer_new (file, NULL);
  g_autoptr (EmberContainer) container = NULL;
  g_autoptr (EmberSource) source = NULL;
  const EmberSpan *span;

  g_assert_true (ember_container_writer_add_bytes (packer, EMBER_PART_PROC, "proc.log", bytes, NULL));
  g_assert_true (ember_container_writer_finish (packer, TRUE, NULL));
  container = ember_container_open (file, NULL, NULL);
  source = ember_source_open (file, NULL, NULL);
  g_file_delete (file, NULL, NULL);
  g_assert_true (native_recording_import (container, source, self->writer, NULL));
  load (self);

  span = &g_array_index (self->trace->spans[EMBER_SPAN_FILE], EmberSpan, 0);
  g_assert_cmpstr (ember_trace_get_string (self->trace, span->name), ==, "File IO: /srv/orders.db");
  g_assert_cmpint (span->start, ==, 10 * MS);
  g_assert_cmpint (span->duration, ==, 20 * MS);
  span = &g_array_index (self->trace->spans[EMBER_SPAN_SOCKET], EmberSpan, 0);
  g_assert_cmpint (span->duration, ==, 200 * MS);
  g_assert_true (span->flags & EMBER_SPAN_UNFINISHED);

  g_assert_cmpfloat (find_points (self, "io-written")->value, ==, 6e6);
  g_assert_cmpfloat (find_points (self, "cpu-throttled")->value, ==, 80);
  g_assert_cmpfloat (find_points (self, "cpu-quota")->value, ==, 0.5);
  g_assert_cmpint (get_flaw (self, EMBER_FLAW_OVER_QUOTA), ==, 200 * MS);
  g_assert_true (get_flaw (self, EMBER_FLAW_SAMPLING_REFUSED));
}

static void
test_reasons (void)
{
  static const struct
  {
    const char *call;
    const char *channel;
    const char *target;
    NativeReason reason;
  } cases[] = {
    { "futex-mutex", "futex_wait_queue", "0x10", NATIVE_REASON_LOCK },
    { "", "futex_wait_queue", "", NATIVE_REASON_FUTEX },
    { "read", "pipe_read", "pipe:[4]", NATIVE_REASON_PIPE },
    { "write", "pipe_write", "/run/named-pipe", NATIVE_REASON_FULL_PIPE },
    { "read", "wait_woken", "/dev/pts/0", NATIVE_REASON_PIPE },
    { "read", "wait_woken", "socket:[4]", NATIVE_REASON_SOCKET },
    { "accept4", "inet_csk_accept", "socket:[4]", NATIVE_REASON_EVENTS },
    { "pread64", "", "/srv/orders.db", NATIVE_REASON_FILE },
    { "", "jbd2_log_wait_commit", "", NATIVE_REASON_FILE },
    { "restart_syscall", "hrtimer_nanosleep", "", NATIVE_REASON_SLEEP },
    { "", "wait_woken", "", NATIVE_REASON_UNKNOWN },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (native_reason_classify (cases[i].call, cases[i].channel, cases[i].target, FALSE), ==,
                     cases[i].reason);
}

static void
add (const char *path, void (*test) (Fixture *self, gconstpointer data))
{
  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add ("/schedule/blocked-and-preempted", test_blocked_is_told_from_preempted);
  add ("/schedule/kernel", test_time_without_samples_was_in_the_kernel);
  add ("/schedule/lost-samples", test_lost_samples_are_not_blamed_on_the_kernel);
  add ("/schedule/unseen-wait", test_an_unseen_wait_is_like_one_of_its_length);
  add ("/schedule/managed-locks", test_a_runtime_reports_its_own_locks);
  add ("/schedule/log", test_log_without_switches);
  g_test_add_func ("/schedule/reasons", test_reasons);
  return g_test_run ();
}
