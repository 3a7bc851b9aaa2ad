#include "sampler-watch.h"

#include <fcntl.h>
#include <unistd.h>

#include "ember-cgroup.h"
#include "ember-proc.h"
#include "sampler-proc.h"
#include "sampler-wait.h"

#define TOTALS_INTERVAL_NS 100000000
#define NUMBER "%" G_GINT64_FORMAT

typedef struct
{
  GPid pid;
  GPid tid;
  int times_descriptor; /* of its schedstat, which changes whenever it runs */
  char times[64];
  char name[32];
  guint64 last_listing;
  gint64 io_total;
  gboolean is_waiting;
  gboolean has_run; /* since its totals were read */
} Thread;

struct _SamplerWatch
{
  GOutputStream *stream;
  GError *error;
  guint64 size;
  SamplerFile *stacks;
  GPid pid;
  char *command_line;
  EmberCgroup *cgroup;
  GHashTable *processes;
  GHashTable *threads;
  guint64 n_listings;
  guint64 next_totals;
  guint8 stack[SAMPLER_WAIT_STACK_SIZE];
};

G_GNUC_PRINTF (4, 5)
static void
log_line (SamplerWatch *self, const char *kind, guint64 time, const char *format, ...)
{
  g_autoptr (GString) line = g_string_new (NULL);
  va_list arguments;

  g_string_printf (line, "%s\t%" G_GUINT64_FORMAT "\t", kind, time);
  va_start (arguments, format);
  g_string_append_vprintf (line, format, arguments);
  va_end (arguments);
  g_string_append_c (line, '\n');
  self->size += line->len;
  if (self->error == NULL)
    g_output_stream_write_all (self->stream, line->str, line->len, NULL, NULL, &self->error);
}

static const char *
make_field (char *text)
{
  return g_strdelimit (text, "\t\n\r", ' ');
}

static guint64
now (void)
{
  return sampler_read_clock (CLOCK_MONOTONIC);
}

static void
thread_free (gpointer data)
{
  Thread *thread = data;

  if (thread->times_descriptor >= 0)
    close (thread->times_descriptor);
  g_free (thread);
}

/* A runtime in a container knows its threads by the last id of NSpid. */
static void
log_name (SamplerWatch *self, Thread *thread)
{
  char name[sizeof thread->name];
  char status[4096];
  char *ids;

  if (!sampler_read_text (name, sizeof name, "/proc/%d/task/%d/comm", thread->pid, thread->tid) ||
      g_str_equal (name, thread->name))
    return;
  g_strlcpy (thread->name, name, sizeof thread->name);
  sampler_read_text (status, sizeof status, "/proc/%d/task/%d/status", thread->pid, thread->tid);
  ids = strstr (status, "\nNSpid:\t");
  if (ids != NULL)
    ids[1 + strcspn (ids + 1, "\n")] = '\0';
  log_line (self, "thread", now (), "%d\t%d\t%s\t%s", thread->tid, thread->pid,
            ids != NULL ? strrchr (ids, '\t') + 1 : "0", make_field (name));
}

static Thread *
find_thread (SamplerWatch *self, GPid pid, GPid tid)
{
  Thread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));

  if (thread == NULL)
    {
      g_autofree char *path = g_strdup_printf ("/proc/%d/task/%d/schedstat", pid, tid);

      thread = g_memdup2 (&(Thread){ pid, tid, open (path, O_RDONLY | O_CLOEXEC), .io_total = -1 },
                          sizeof (Thread));
      g_hash_table_insert (self->threads, GINT_TO_POINTER (tid), thread);
      log_name (self, thread);
    }
  return thread;
}

/* Returns: whether @thread may have run since this was last asked. */
static gboolean
has_moved (Thread *thread)
{
  char times[sizeof thread->times] = "";
  gboolean is_known = pread (thread->times_descriptor, times, sizeof times - 1, 0) > 0 && times[0] != '0';
  gboolean is_same = is_known && g_str_equal (times, thread->times);

  memcpy (thread->times, times, sizeof times);
  return !is_same;
}

static void
end_wait (SamplerWatch *self, Thread *thread, guint64 time)
{
  if (thread->is_waiting)
    log_line (self, "run", time, "%d", thread->tid);
  thread->is_waiting = FALSE;
}

static void
look_at_thread (SamplerWatch *self, Thread *thread)
{
  SamplerWait wait;
  gsize stack_size;
  guint64 time;

  if (!has_moved (thread) && thread->is_waiting)
    return;
  thread->has_run = TRUE;
  time = now ();
  if (!sampler_wait_read (&wait, thread->pid, thread->tid))
    {
      end_wait (self, thread, time);
      return;
    }

  /* If it ran while we read, the parts may be of different waits. */
  stack_size = self->stacks != NULL ? sampler_wait_copy_stack (&wait, thread->pid, self->stack) : 0;
  if (has_moved (thread) && thread->times[0] > '0')
    {
      end_wait (self, thread, time);
      return;
    }
  thread->is_waiting = TRUE;
  log_line (self, "wait", time, "%d\t%c\t%s\t%s\t%s", thread->tid, wait.is_uninterruptible ? 'D' : 'S',
            wait.call, make_field (wait.channel), make_field (wait.target));
  if (stack_size > 0)
    sampler_file_add_wait_stack (self->stacks, (SamplerSampleId){ thread->pid, thread->tid, time }, wait.sp,
                                 wait.pc, self->stack, stack_size);
}

/* Returns: whether the process has ended. */
static gboolean
look_at_process (gpointer pid, gpointer unused, gpointer user_data)
{
  SamplerWatch *self = user_data;
  g_autoptr (GArray) tids = sampler_list_threads (GPOINTER_TO_INT (pid));

  for (guint i = 0; i < tids->len; i++)
    {
      Thread *thread = find_thread (self, GPOINTER_TO_INT (pid), g_array_index (tids, GPid, i));

      thread->last_listing = self->n_listings;
      look_at_thread (self, thread);
    }
  return tids->len == 0;
}

static gboolean
has_ended (gpointer tid, gpointer data, gpointer user_data)
{
  SamplerWatch *self = user_data;
  Thread *thread = data;

  if (thread->last_listing == self->n_listings)
    return FALSE;
  end_wait (self, thread, now ());
  return TRUE;
}

static void
log_thread_totals (gpointer tid, gpointer data, gpointer user_data)
{
  Thread *thread = data;
  char text[512];
  gint64 read;
  gint64 written;

  if (!thread->has_run ||
      !sampler_read_text (text, sizeof text, "/proc/%d/task/%d/io", thread->pid, thread->tid))
    return;
  read = ember_proc_find_number (text, "rchar:");
  written = ember_proc_find_number (text, "wchar:");
  if (read + written != thread->io_total)
    log_line (user_data, "io", now (), "%d\t" NUMBER "\t" NUMBER, thread->tid, read, written);
  thread->io_total = read + written;
  thread->has_run = FALSE;
  log_name (user_data, thread);
}

/* It changes with each exec(). */
static void
log_command_line (SamplerWatch *self)
{
  g_auto (GStrv) words = ember_proc_read_words (self->pid, "cmdline");
  g_autofree char *text = g_strjoinv (" ", words);

  if (text[0] == '\0' || g_strcmp0 (make_field (text), self->command_line) == 0)
    return;
  log_line (self, "command", now (), "%.4096s", text);
  g_free (self->command_line);
  self->command_line = g_steal_pointer (&text);
}

static void
log_totals (SamplerWatch *self)
{
  EmberCgroupState limits = ember_cgroup_read (self->cgroup);
  char text[512];

  g_hash_table_foreach (self->threads, log_thread_totals, self);
  if (sampler_read_text (text, sizeof text, "/proc/%d/io", self->pid))
    log_line (self, "io", now (), "0\t" NUMBER "\t" NUMBER, ember_proc_find_number (text, "rchar:"),
              ember_proc_find_number (text, "wchar:"));
  if (limits.cpu_limit > 0 && limits.n_periods >= 0 && limits.throttled_time >= 0)
    log_line (self, "quota", now (), "%.0f\t" NUMBER "\t" NUMBER "\t" NUMBER, limits.cpu_limit * 1000,
              limits.n_periods, limits.n_throttled_periods, limits.throttled_time);
  log_command_line (self);
  self->next_totals = now () + TOTALS_INTERVAL_NS;
}

SamplerWatch *
sampler_watch_new (const EmberSamplerOptions *options, guint64 start, SamplerFile *stacks, GError **error)
{
  g_autoptr (GFile) file = g_file_new_build_filename (options->folder, EMBER_SAMPLER_PROC_FILE, NULL);
  g_autoptr (GFileOutputStream) stream = g_file_create (file, G_FILE_CREATE_PRIVATE, NULL, error);

  SamplerWatch *self;

  if (stream == NULL)
    return NULL;
  self = g_new0 (SamplerWatch, 1);
  self->stream = g_buffered_output_stream_new (G_OUTPUT_STREAM (stream));
  self->stacks = stacks;
  self->pid = options->pid;
  self->processes = g_hash_table_new (NULL, NULL);
  self->threads = g_hash_table_new_full (NULL, NULL, NULL, thread_free);
  self->cgroup = ember_cgroup_new (options->pid);
  sampler_watch_add_process (self, options->pid);
  log_line (self, "emberline-proc", start, "%d\t%" G_GINT64_FORMAT "\t%s", options->pid, g_get_real_time (),
            options->uses_perf     ? "perf"
            : options->was_refused ? "refused"
                                   : "runtime");
  return self;
}

void
sampler_watch_add_process (SamplerWatch *self, GPid pid)
{
  g_hash_table_add (self->processes, GINT_TO_POINTER (pid));
}

void
sampler_watch_look (SamplerWatch *self)
{
  self->n_listings++;
  g_hash_table_foreach_remove (self->processes, look_at_process, self);
  g_hash_table_foreach_remove (self->threads, has_ended, self);
  if (now () >= self->next_totals)
    log_totals (self);
}

guint64
sampler_watch_get_size (const SamplerWatch *self)
{
  return self->size;
}

gboolean
sampler_watch_finish (SamplerWatch *self, GError **error)
{
  guint64 end = now ();

  log_totals (self);
  log_line (self, "end", end, "%d", self->pid);
  if (self->error == NULL)
    return g_output_stream_close (self->stream, NULL, error);
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

void
sampler_watch_free (SamplerWatch *self)
{
  g_hash_table_unref (self->threads);
  g_hash_table_unref (self->processes);
  ember_cgroup_free (self->cgroup);
  g_free (self->command_line);
  g_clear_error (&self->error);
  g_object_unref (self->stream);
  g_free (self);
}
