#include "perf-order.h"

/* A round that is longer, or a file without rounds, is split, which bounds the memory. */
#define ROUND_LIMIT (48 << 20)

typedef struct
{
  guint64 clock;
  guint32 position;
  guint32 round; /* 0 or 1 */
} Ticket;

struct _PerfOrder
{
  PerfOrderedFunc func;
  gpointer user_data;
  GArray *tickets;
  GByteArray *rounds[2]; /* each PerfRecord followed by its body */
  guint current;
  gboolean is_sorted;
  guint64 newest;
  guint64 newest_of_last_round;
};

PerfOrder *
perf_order_new (PerfOrderedFunc func, gpointer user_data)
{
  PerfOrder *self = g_new (PerfOrder, 1);

  *self = (PerfOrder){ func,
                       user_data,
                       g_array_new (FALSE, FALSE, sizeof (Ticket)),
                       { g_byte_array_new (), g_byte_array_new () },
                       .is_sorted = TRUE };
  return self;
}

void
perf_order_add (PerfOrder *self, const PerfRecord *record, guint64 clock)
{
  GByteArray *round = self->rounds[self->current];

  g_array_append_vals (self->tickets, &(Ticket){ clock, round->len, self->current }, 1);
  g_byte_array_append (round, (const guint8 *) record, sizeof *record);
  g_byte_array_append (round, record->body.position, record->body.remaining);
  self->is_sorted &= clock >= self->newest;
  self->newest = MAX (self->newest, clock);
  if (round->len > ROUND_LIMIT)
    perf_order_end_round (self);
}

static int
compare_clocks (gconstpointer a, gconstpointer b)
{
  const Ticket *first = a;
  const Ticket *second = b;

  return (first->clock > second->clock) - (first->clock < second->clock);
}

static void
release_up_to (PerfOrder *self, guint64 clock)
{
  guint n_released = 0;

  if (!self->is_sorted)
    g_array_sort (self->tickets, compare_clocks);
  self->is_sorted = TRUE;
  for (; n_released < self->tickets->len; n_released++)
    {
      const Ticket *ticket = &g_array_index (self->tickets, Ticket, n_released);
      const guint8 *stored = self->rounds[ticket->round]->data + ticket->position;
      PerfRecord record;

      if (ticket->clock > clock)
        break;
      memcpy (&record, stored, sizeof record);
      record.body.position = stored + sizeof record;
      self->func (&record, self->user_data);
    }
  g_array_remove_range (self->tickets, 0, n_released);
}

void
perf_order_end_round (PerfOrder *self)
{
  release_up_to (self, self->newest_of_last_round);
  self->newest_of_last_round = self->newest;
  self->current = 1 - self->current;
  g_byte_array_set_size (self->rounds[self->current], 0);
}

void
perf_order_finish (PerfOrder *self)
{
  release_up_to (self, G_MAXUINT64);
}

void
perf_order_free (PerfOrder *self)
{
  g_array_unref (self->tickets);
  g_byte_array_unref (self->rounds[0]);
  g_byte_array_unref (self->rounds[1]);
  g_free (self);
}
