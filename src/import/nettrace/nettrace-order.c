#include "nettrace-order.h"

/* Runtimes write a sequence point about every 10 MB. */
#define HELD_LIMIT (96 << 20)

/* A stretch of events that is already in order, and the time of the next one in it. */
typedef struct
{
  gint64 time;
  guint next;
  guint end;
} Run;

struct _NettraceOrder
{
  GPtrArray *blocks;
  gsize held_size;
  GArray *events;
  GArray *runs;
  gint64 last_time;
};

NettraceOrder *
nettrace_order_new (void)
{
  NettraceOrder *self = g_new0 (NettraceOrder, 1);

  self->blocks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->events = g_array_new (FALSE, FALSE, sizeof (NettraceEvent));
  self->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  return self;
}

void
nettrace_order_hold (NettraceOrder *self, GBytes *block)
{
  g_ptr_array_add (self->blocks, g_bytes_ref (block));
  self->held_size += g_bytes_get_size (block);
}

void
nettrace_order_add (NettraceOrder *self, const NettraceEvent *event)
{
  if (self->runs->len == 0 || event->time < self->last_time)
    g_array_append_vals (self->runs, &(Run){ event->time, self->events->len }, 1);
  g_array_append_vals (self->events, event, 1);
  g_array_index (self->runs, Run, self->runs->len - 1).end = self->events->len;
  self->last_time = event->time;
}

gboolean
nettrace_order_is_full (const NettraceOrder *self)
{
  return self->held_size + self->events->len * sizeof (NettraceEvent) > HELD_LIMIT;
}

static inline gboolean
comes_before (const Run *a, const Run *b)
{
  return a->time < b->time || (a->time == b->time && a->next < b->next);
}

static void
sift_down (Run *heap, guint length, guint position)
{
  Run moving = heap[position];

  for (guint child = position * 2 + 1; child < length; child = position * 2 + 1)
    {
      child += child + 1 < length && comes_before (&heap[child + 1], &heap[child]);
      if (!comes_before (&heap[child], &moving))
        break;
      heap[position] = heap[child];
      position = child;
    }
  heap[position] = moving;
}

void
nettrace_order_flush (NettraceOrder *self, NettraceOrderFunc func, gpointer user_data)
{
  NettraceEvent *events = (NettraceEvent *) self->events->data;
  Run *heap = (Run *) self->runs->data;
  guint length = self->runs->len;

  for (guint i = length / 2; i > 0; i--)
    sift_down (heap, length, i - 1);
  while (length > 0)
    {
      func (&events[heap->next++], user_data);
      if (heap->next < heap->end)
        heap->time = events[heap->next].time;
      else
        *heap = heap[--length];
      sift_down (heap, length, 0);
    }

  g_array_set_size (self->events, 0);
  g_array_set_size (self->runs, 0);
  g_ptr_array_set_size (self->blocks, 0);
  self->held_size = 0;
}

void
nettrace_order_free (NettraceOrder *self)
{
  g_ptr_array_unref (self->blocks);
  g_array_unref (self->events);
  g_array_unref (self->runs);
  g_free (self);
}
