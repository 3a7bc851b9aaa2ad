#include "sampler-events.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ember-id-map.h"
#include "sampler-file.h"
#include "sampler-proc.h"

/* 999 Hz, which does not keep step with work that a millisecond timer drives. */
#define PERIOD_NS 1001001
#define MANAGED_STACK_SIZE 8192
#define NATIVE_STACK_SIZE 16384
#define LARGEST_RING (4 << 20)
#define SMALLEST_RING (64 << 10)
#define ALL_RINGS_LIMIT (128 << 20)
#define LISTING_LIMIT 8

typedef struct
{
  int processor;
  struct perf_event_mmap_page *control; /* nullable */
} Ring;

struct _SamplerEvents
{
  struct perf_event_attr attributes;
  GArray *rings;
  GArray *owners; /* of struct pollfd, one for each ring */
  gsize ring_size;
  GArray *descriptors;
  gboolean may_repeat;
  EmberIdMap event_by_thread;
  guint64 n_lost;
  guint64 record[(G_MAXUINT16 + 1) / sizeof (guint64)];
};

static int
open_event (const struct perf_event_attr *attributes, GPid thread, int processor)
{
  return (int) syscall (SYS_perf_event_open, attributes, thread, processor, -1, PERF_FLAG_FD_CLOEXEC);
}

static gboolean
refuse (int code, GError **error)
{
  char level[16];

  sampler_read_text (level, sizeof level, "/proc/sys/kernel/perf_event_paranoid");
  if (g_ascii_strtoll (level, NULL, 10) > 2)
    g_set_error (error, EMBER_SAMPLER_ERROR, EMBER_SAMPLER_ERROR_REFUSED,
                 _ ("The kernel refused perf_event_open, because kernel.perf_event_paranoid is %s. An "
                    "administrator can allow it with “sysctl kernel.perf_event_paranoid=2”."),
                 level);
  else
    g_set_error (
        error, EMBER_SAMPLER_ERROR, EMBER_SAMPLER_ERROR_REFUSED,
        _ ("The kernel refused perf_event_open (%s). It needs kernel.perf_event_paranoid at 2 or less, "
           "and a container or sandbox must permit the call: “--cap-add PERFMON” for Docker, "
           "“--allow=devel” for Flatpak."),
        g_strerror (code));
  return FALSE;
}

static gboolean
fail (GPid pid, int code, GError **error)
{
  const char *cause = code == ESRCH    ? _ ("It has ended.")
                      : code == EACCES ? _ ("It is another user’s, or has more privileges than Emberline.")
                      : code == EMFILE ? _ ("It has more threads than the limit on open files allows for.")
                                       : g_strerror (code);

  g_set_error (error, EMBER_SAMPLER_ERROR, EMBER_SAMPLER_ERROR_FAILED, _ ("Process %d cannot be sampled: %s"),
               pid, cause);
  return FALSE;
}

static gboolean
is_granted (const struct perf_event_attr *attributes)
{
  int descriptor = open_event (attributes, 0, -1);

  return descriptor >= 0 && close (descriptor) == 0;
}

/* Settings, capabilities and filters all have a say, so only trying tells what is allowed. */
static gboolean
negotiate (struct perf_event_attr *attributes, GError **error)
{
  for (guint attempt = 0; attempt < 4; attempt++)
    {
      /* A call chain counts as kernel data unless it is excluded by name. */
      attributes->exclude_kernel = attributes->exclude_callchain_kernel = attempt & 1;
      attributes->build_id = attempt < 2; /* since Linux 5.12 */
      if (is_granted (attributes))
        return TRUE;
    }
  return refuse (errno, error);
}

static void
unmap_rings (SamplerEvents *self)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      Ring *ring = &g_array_index (self->rings, Ring, i);

      if (ring->control != NULL)
        munmap (ring->control, self->ring_size + getpagesize ());
      close (g_array_index (self->owners, struct pollfd, i).fd);
    }
  g_array_set_size (self->rings, 0);
  g_array_set_size (self->owners, 0);
}

/* A ring belongs to an idle event on this process, so that it outlives any thread of the target. */
static gboolean
map_rings (SamplerEvents *self)
{
  struct perf_event_attr idle = {
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof idle,
    .config = PERF_COUNT_SW_DUMMY,
    .exclude_kernel = TRUE,
    .use_clockid = TRUE,
    .clockid = CLOCK_MONOTONIC,
    .watermark = TRUE,
    .wakeup_watermark = self->ring_size / 4,
  };

  for (int processor = 0; processor < sysconf (_SC_NPROCESSORS_CONF); processor++)
    {
      struct pollfd owner = { open_event (&idle, getpid (), processor), POLLIN };
      gpointer pages;

      if (owner.fd < 0)
        continue;
      pages = mmap (NULL, self->ring_size + getpagesize (), PROT_READ | PROT_WRITE, MAP_SHARED, owner.fd, 0);
      g_array_append_val (self->owners, owner);
      g_array_append_vals (self->rings, &(Ring){ processor, pages != MAP_FAILED ? pages : NULL }, 1);
      if (pages == MAP_FAILED)
        return FALSE;
    }
  return self->rings->len > 0;
}

static gboolean
map_largest_rings (SamplerEvents *self, GError **error)
{
  for (self->ring_size = LARGEST_RING; self->ring_size >= SMALLEST_RING; self->ring_size /= 2)
    {
      if (self->ring_size * sysconf (_SC_NPROCESSORS_CONF) <= ALL_RINGS_LIMIT && map_rings (self))
        return TRUE;
      unmap_rings (self);
    }
  g_set_error_literal (error, EMBER_SAMPLER_ERROR, EMBER_SAMPLER_ERROR_REFUSED,
                       _ ("The kernel refused the memory for perf_event_open. End other profilers, or raise "
                          "“ulimit -l”."));
  return FALSE;
}

static gboolean
open_thread (SamplerEvents *self, GPid thread)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      int descriptor = open_event (&self->attributes, thread, g_array_index (self->rings, Ring, i).processor);

      if (descriptor < 0)
        return FALSE;
      g_array_append_val (self->descriptors, descriptor);
      if (ioctl (descriptor, PERF_EVENT_IOC_SET_OUTPUT, g_array_index (self->owners, struct pollfd, i).fd) <
          0)
        return FALSE;
    }
  return TRUE;
}

/* A thread that starts meanwhile may or may not have inherited events. It gets its own, and
 * is_repeat() sorts that out. */
static gboolean
open_threads (SamplerEvents *self, GPid pid, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  gboolean has_grown = TRUE;

  for (guint listing = 0; has_grown && listing < LISTING_LIMIT; listing++)
    {
      g_autoptr (GArray) threads = sampler_list_threads (pid);

      has_grown = FALSE;
      for (guint i = 0; i < threads->len; i++)
        {
          GPid thread = g_array_index (threads, GPid, i);

          if (!g_hash_table_add (seen, GINT_TO_POINTER (thread)))
            continue;
          if (!open_thread (self, thread) && errno != ESRCH)
            return fail (pid, errno, error);
          has_grown = TRUE;
          self->may_repeat = listing > 0;
        }
    }
  return self->descriptors->len > 0 || fail (pid, ESRCH, error);
}

SamplerEvents *
sampler_events_open (const EmberSamplerOptions *options, GError **error)
{
  g_autoptr (SamplerEvents) self = g_new0 (SamplerEvents, 1);

  self->rings = g_array_new (FALSE, FALSE, sizeof (Ring));
  self->owners = g_array_new (FALSE, FALSE, sizeof (struct pollfd));
  self->descriptors = g_array_new (FALSE, FALSE, sizeof (int));
  self->attributes = (struct perf_event_attr){
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof self->attributes,
    .config = PERF_COUNT_SW_CPU_CLOCK,
    .sample_period = PERIOD_NS,
    .sample_type = SAMPLER_SAMPLE_TYPE,
    .sample_regs_user = SAMPLER_ALL_REGISTERS,
    .sample_stack_user = options->is_managed ? MANAGED_STACK_SIZE : NATIVE_STACK_SIZE,
    .disabled = TRUE,
    .enable_on_exec = options->awaits_exec != FALSE,
    .inherit = TRUE,
    .exclude_hv = TRUE,
    .mmap = TRUE,
    .mmap2 = TRUE,
    .comm = TRUE,
    .comm_exec = TRUE,
    .task = TRUE,
    .context_switch = TRUE,
    .sample_id_all = TRUE,
    .use_clockid = TRUE,
    .clockid = CLOCK_MONOTONIC,
  };
  if (!negotiate (&self->attributes, error) || !map_largest_rings (self, error) ||
      !open_threads (self, options->pid, error))
    return NULL;
  return g_steal_pointer (&self);
}

const struct perf_event_attr *
sampler_events_get_attributes (const SamplerEvents *self)
{
  return &self->attributes;
}

static void
command_all (SamplerEvents *self, gulong command)
{
  for (guint i = 0; i < self->descriptors->len; i++)
    ioctl (g_array_index (self->descriptors, int, i), command, 0);
}

void
sampler_events_enable (SamplerEvents *self)
{
  command_all (self, PERF_EVENT_IOC_ENABLE);
}

void
sampler_events_disable (SamplerEvents *self)
{
  command_all (self, PERF_EVENT_IOC_DISABLE);
}

void
sampler_events_wait (SamplerEvents *self, gint64 microseconds)
{
  ppoll ((struct pollfd *) self->owners->data, self->owners->len,
         &(struct timespec){ microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC * 1000 }, NULL);
}

/* Of two events that watch one thread on one processor, the first to report is the one heard. */
static gboolean
is_repeat (SamplerEvents *self, struct perf_event_header *record, guint ring)
{
  const SamplerSampleHead *sample = (const SamplerSampleHead *) record;
  const SamplerSampleId *id = sampler_record_get_id (record);
  gboolean is_sample = record->type == PERF_RECORD_SAMPLE;
  guint32 event = (guint32) (is_sample ? sample->event : id->event) | 1u << 31;
  guint32 *heard;

  if (!is_sample && record->type != PERF_RECORD_SWITCH)
    return FALSE;
  heard = ember_id_map_slot (&self->event_by_thread, ember_id_pair (ring, is_sample ? sample->tid : id->tid));
  if (*heard == 0)
    *heard = event;
  return *heard != event;
}

static void
drain_ring (SamplerEvents *self, guint ring, SamplerRecordFunc func, gpointer user_data)
{
  struct perf_event_mmap_page *control = g_array_index (self->rings, Ring, ring).control;
  const guint8 *data = (const guint8 *) control + getpagesize ();
  struct perf_event_header *record = (struct perf_event_header *) self->record;
  guint64 head = __atomic_load_n (&control->data_head, __ATOMIC_ACQUIRE);

  for (guint64 tail = control->data_tail; tail < head;)
    {
      gsize offset = tail % self->ring_size;
      gsize size = ((const struct perf_event_header *) (data + offset))->size;
      gsize before_wrap = MIN (size, self->ring_size - offset);

      memcpy (record, data + offset, before_wrap);
      memcpy ((guint8 *) record + before_wrap, data, size - before_wrap);
      tail += size;
      __atomic_store_n (&control->data_tail, tail, __ATOMIC_RELEASE);

      /* Its header, an event's id, then the count. */
      if (record->type == PERF_RECORD_LOST)
        self->n_lost += self->record[2];
      if (!self->may_repeat || !is_repeat (self, record, ring))
        func (record, user_data);
    }
}

void
sampler_events_drain (SamplerEvents *self, SamplerRecordFunc func, gpointer user_data)
{
  for (guint ring = 0; ring < self->rings->len; ring++)
    drain_ring (self, ring, func, user_data);
}

guint64
sampler_events_count_lost (const SamplerEvents *self)
{
  return self->n_lost;
}

void
sampler_events_free (SamplerEvents *self)
{
  for (guint i = 0; i < self->descriptors->len; i++)
    close (g_array_index (self->descriptors, int, i));
  unmap_rings (self);
  ember_id_map_clear (&self->event_by_thread);
  g_array_unref (self->descriptors);
  g_array_unref (self->owners);
  g_array_unref (self->rings);
  g_free (self);
}
