#include "native-proc-log.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-fields.h"
#include "ember-lines.h"

#define MAGIC "emberline-proc"
#define FIELD_LIMIT 5
#define WHOLE_PROCESS 0
/* Threads get counters of their own if they did this much of the process's IO. */
#define NOTABLE_IO_SHARE 0.05
/* Less is the runtime's own chatter. */
#define NOTABLE_IO_BYTES 65536

enum
{
  QUOTA_TIME,
  QUOTA_PERIODS,
  QUOTA_THROTTLED,
  QUOTA_MICROSECONDS
};

typedef struct
{
  gint64 time;
  gint64 bytes[2]; /* read and written, since the thread began */
} Transfer;

typedef struct
{
  guint32 tid;
  const char *name;
  NativeWait wait;
  gboolean is_waiting;
  GArray *transfers;
} Thread;

typedef struct
{
  gint64 time;
  char *fields[FIELD_LIMIT]; /* valid UTF-8, and empty where the line has fewer */
} Line;

static gint64
parse (const char *field)
{
  return (gint64) MIN (g_ascii_strtoull (field, NULL, 10), G_MAXINT64 / 4096);
}

static void
thread_free (gpointer thread)
{
  g_array_unref (((Thread *) thread)->transfers);
  g_free (thread);
}

NativeProcLog *
native_proc_log_new (EmberIndexWriter *writer, NativeSchedule *schedule)
{
  NativeProcLog *self = g_new0 (NativeProcLog, 1);

  self->writer = writer;
  self->schedule = schedule;
  self->threads = g_hash_table_new_full (NULL, NULL, NULL, thread_free);
  return self;
}

static Thread *
get_thread (NativeProcLog *self, guint32 tid)
{
  Thread *thread = g_hash_table_lookup (self->threads, GUINT_TO_POINTER (tid));

  if (thread == NULL)
    {
      thread = g_memdup2 (&(Thread){ tid, "", .transfers = g_array_new (FALSE, FALSE, sizeof (Transfer)) },
                          sizeof (Thread));
      g_hash_table_insert (self->threads, GUINT_TO_POINTER (tid), thread);
    }
  return thread;
}

static void
on_start (NativeProcLog *self, const Line *line)
{
  self->pid = parse (line->fields[0]);
  self->real_time = parse (line->fields[1]);
  self->uses_perf = g_str_equal (line->fields[2], "perf");
  ember_index_writer_get_facts (self->writer)->flaws[EMBER_FLAW_SAMPLING_REFUSED] =
      g_str_equal (line->fields[2], "refused");
}

static void
on_command (NativeProcLog *self, const Line *line)
{
  self->command_line = ember_index_writer_keep (self->writer, line->fields[0]);
}

static void
on_thread (NativeProcLog *self, const Line *line)
{
  Thread *thread = get_thread (self, parse (line->fields[0]));
  guint32 inner_id = parse (line->fields[2]);

  thread->name = ember_index_writer_keep (self->writer, line->fields[3]);
  if (parse (line->fields[1]) == self->pid && thread->tid != 0 && inner_id != 0 && inner_id != thread->tid)
    *ember_id_map_slot (&self->outer_ids, inner_id) = thread->tid;
}

static void
end_wait (NativeProcLog *self, Thread *thread, gint64 time)
{
  if (!thread->is_waiting)
    return;
  thread->is_waiting = FALSE;
  thread->wait.until = time;
  native_schedule_add_wait (self->schedule, ember_index_writer_intern_thread (self->writer, thread->tid),
                            &thread->wait);
}

static void
describe_wait (NativeProcLog *self,
               NativeWait *wait,
               const char *call,
               const char *channel,
               const char *target)
{
  const char *title = native_reasons[wait->reason].span_name;
  g_autofree char *name = g_strconcat (title, target[0] == '/' ? ": " : NULL, target, NULL);
  g_autoptr (GString) fields = g_string_new (NULL);
  const char *const pairs[][2] = { { "call", call },
                                   { g_str_has_prefix (call, "futex") ? "futex" : "path", target },
                                   { "wait_channel", channel } };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (pairs[i][1][0] != '\0')
      ember_fields_add_text (fields, pairs[i][0], pairs[i][1]);
  wait->name = wait->group = ember_index_writer_intern_string (self->writer, name);
  wait->fields = ember_index_writer_intern_string (self->writer, fields->str);
}

static void
on_wait (NativeProcLog *self, const Line *line)
{
  Thread *thread = get_thread (self, parse (line->fields[0]));
  const char *call = line->fields[2];
  const char *channel = line->fields[3];
  const char *target = line->fields[4];

  end_wait (self, thread, line->time);
  thread->is_waiting = TRUE;
  thread->wait = (NativeWait){ line->time, .reason = native_reason_classify (call, channel, target,
                                                                             line->fields[1][0] == 'D') };
  if (native_reasons[thread->wait.reason].span_name != NULL)
    describe_wait (self, &thread->wait, call, channel, target);
}

static void
on_run (NativeProcLog *self, const Line *line)
{
  end_wait (self, get_thread (self, parse (line->fields[0])), line->time);
}

static void
on_io (NativeProcLog *self, const Line *line)
{
  g_array_append_vals (get_thread (self, parse (line->fields[0]))->transfers,
                       &(Transfer){ line->time, { parse (line->fields[1]), parse (line->fields[2]) } }, 1);
}

static void
add_point (NativeProcLog *self, const EmberCounter *counter, gint64 time, double value)
{
  ember_index_writer_add_point (self->writer, ember_index_writer_intern_counter (self->writer, counter), time,
                                value);
}

/* The kernel counts once a period, so a point covers at least one. */
static void
on_quota (NativeProcLog *self, const Line *line)
{
  const gint64 now[] = { line->time, parse (line->fields[1]), parse (line->fields[2]),
                         parse (line->fields[3]) };
  const gint64 *last = self->last_quota;
  gint64 throttled = MAX (0, now[QUOTA_MICROSECONDS] - last[QUOTA_MICROSECONDS]) * EMBER_MICROSECOND;
  gint64 *total = &ember_index_writer_get_facts (self->writer)->flaws[EMBER_FLAW_OVER_QUOTA];

  if (last[QUOTA_TIME] > 0 && now[QUOTA_TIME] > last[QUOTA_TIME])
    {
      *total = MIN (*total + throttled, EMBER_TIME_LIMIT);
      add_point (self, &(EmberCounter){ "cpu-throttled", "Periods throttled", "%", "cgroup" }, line->time,
                 100.0 * (double) MAX (0, now[QUOTA_THROTTLED] - last[QUOTA_THROTTLED]) /
                     (double) MAX (1, now[QUOTA_PERIODS] - last[QUOTA_PERIODS]));
      add_point (self, &(EmberCounter){ "cpu-throttled-time", "Time throttled", "ms/s", "cgroup" },
                 line->time, 1000.0 * (double) throttled / (double) (now[QUOTA_TIME] - last[QUOTA_TIME]));
      add_point (self, &(EmberCounter){ "cpu-quota", "CPU quota in processors", "count", "cgroup" },
                 line->time, (double) parse (line->fields[0]) / 1000);
    }
  memcpy (self->last_quota, now, sizeof now);
}

static void
on_end (NativeProcLog *self, const Line *line)
{
  self->end = line->time;
}

/* Kinds of line that later releases add are passed over. */
static void
read_line (NativeProcLog *self, const char *bytes)
{
  static const struct
  {
    const char *kind;
    void (*handler) (NativeProcLog *self, const Line *line);
  } routes[] = {
    { "wait", on_wait },     { "run", on_run },         { "io", on_io },     { "quota", on_quota },
    { "thread", on_thread }, { "command", on_command }, { MAGIC, on_start }, { "end", on_end },
  };
  g_autofree char *text = g_utf8_make_valid (bytes, -1);
  char *rest = text;
  const char *kind = strsep (&rest, "\t");
  guint64 clock = g_ascii_strtoull (rest != NULL ? strsep (&rest, "\t") : "", NULL, 10);
  Line line;

  if (self->origin == 0)
    self->origin = clock;
  line.time = clock > self->origin ? (gint64) MIN (clock - self->origin, EMBER_TIME_LIMIT) : 0;
  for (guint i = 0; i < FIELD_LIMIT; i++)
    line.fields[i] = rest != NULL ? strsep (&rest, "\t") : "";
  for (gsize i = 0; i < G_N_ELEMENTS (routes); i++)
    if (g_str_equal (kind, routes[i].kind))
      routes[i].handler (self, &line);
}

gboolean
native_proc_log_read (NativeProcLog *self, EmberSource *source, GError **error)
{
  g_autoptr (EmberLines) lines = NULL;

  if (!ember_head_has_magic (ember_source_get_head (source), 0, MAGIC "\t", strlen (MAGIC "\t")))
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                           _ ("The log of waits in this recording is damaged"));
      return FALSE;
    }
  lines = ember_lines_new (source);
  for (const char *line; (line = ember_lines_next (lines)) != NULL;)
    read_line (self, line);
  return ember_lines_check (lines, error);
}

static gint64
sum_transfers (const Thread *thread, guint direction)
{
  const Transfer *transfers = (const Transfer *) thread->transfers->data;

  return thread->transfers->len > 0
             ? transfers[thread->transfers->len - 1].bytes[direction] - transfers[0].bytes[direction]
             : 0;
}

/* A thread has a line only where it did any, so its rate is taken at each of the process's lines. */
static void
write_rates (NativeProcLog *self, const Thread *thread, const GArray *ticks, guint direction)
{
  const Transfer *transfers = (const Transfer *) thread->transfers->data;
  const char *verb = direction == 0 ? "read" : "written";
  gboolean is_whole = thread->tid == WHOLE_PROCESS;
  g_autofree char *name =
      is_whole ? g_strconcat ("io-", verb, NULL) : g_strdup_printf ("io-%s-%u", verb, thread->tid);
  g_autofree char *label = is_whole ? g_strconcat ("Bytes ", verb, NULL)
                                    : g_strdup_printf ("Bytes %s by %s %u", verb, thread->name, thread->tid);
  guint latest = 0;

  for (guint i = 1; i < ticks->len; i++)
    {
      gint64 time = g_array_index (ticks, Transfer, i).time;
      gint64 length = time - g_array_index (ticks, Transfer, i - 1).time;
      gint64 before = transfers[latest].bytes[direction];

      while (latest + 1 < thread->transfers->len && transfers[latest + 1].time <= time)
        latest++;
      if (length > 0)
        add_point (self, &(EmberCounter){ name, label, "bytes/s", "/proc (sampled)" }, time,
                   (double) MAX (0, transfers[latest].bytes[direction] - before) * 1e9 / (double) length);
    }
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  return (((const Thread *) a)->tid > ((const Thread *) b)->tid) -
         (((const Thread *) a)->tid < ((const Thread *) b)->tid);
}

static void
finish_thread (NativeProcLog *self, Thread *thread, const Thread *process)
{
  end_wait (self, thread, G_MAXINT64);
  for (guint direction = 0; direction < 2; direction++)
    if (sum_transfers (thread, direction) >= NOTABLE_IO_BYTES &&
        (double) sum_transfers (thread, direction) >=
            NOTABLE_IO_SHARE * (double) sum_transfers (process, direction))
      write_rates (self, thread, process->transfers, direction);
  if (self->uses_perf && thread->name[0] != '\0')
    ember_index_writer_name_thread (self->writer,
                                    ember_index_writer_intern_thread (self->writer, thread->tid),
                                    thread->name, thread->tid == self->pid);
}

static void
fill_in (const char **fact, const char *value)
{
  if (*fact == NULL || **fact == '\0')
    *fact = value;
}

void
native_proc_log_finish (NativeProcLog *self, gboolean is_managed)
{
  EmberFacts *facts = ember_index_writer_get_facts (self->writer);
  const Thread *process = get_thread (self, WHOLE_PROCESS);
  g_autoptr (GList) threads = g_list_sort (g_hash_table_get_values (self->threads), compare_threads);
  g_autoptr (GDateTime) started = g_date_time_new_from_unix_utc (self->real_time / G_USEC_PER_SEC);
  g_autofree char *started_text = started != NULL ? g_date_time_format_iso8601 (started) : g_strdup ("");

  if (self->origin == 0)
    return;
  for (GList *link = threads; link != NULL; link = link->next)
    finish_thread (self, link->data, process);

  facts->pid = self->pid;
  facts->end = MAX (facts->end, self->end);
  facts->duration = MAX (facts->duration, facts->end);
  fill_in (&facts->started, ember_index_writer_keep (self->writer, started_text));
  fill_in (&facts->command_line, self->command_line);
  fill_in (&facts->process_name, get_thread (self, self->pid)->name);
  for (guint reason = 0; self->uses_perf && reason < NATIVE_N_REASONS; reason++)
    if (native_reasons[reason].span_name != NULL &&
        (!is_managed || native_reasons[reason].span_kind > EMBER_SPAN_WAIT))
      ember_index_writer_mark_recorded (self->writer, native_reasons[reason].span_kind);
}

void
native_proc_log_free (NativeProcLog *self)
{
  ember_id_map_clear (&self->outer_ids);
  g_hash_table_unref (self->threads);
  g_free (self);
}
