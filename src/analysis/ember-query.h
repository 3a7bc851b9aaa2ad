#pragma once

#include "ember-model.h"

typedef enum
{
  EMBER_BY_METHOD, /* overloads merged */
  EMBER_BY_SIGNATURE,
  EMBER_BY_TYPE,
  EMBER_BY_NAMESPACE,
  EMBER_BY_MODULE,
  EMBER_N_GROUPINGS,
} EmberGrouping;

typedef enum
{
  EMBER_FRAMES_ALL,
  EMBER_FRAMES_MINE,   /* foreign code is charged to the own method that called it */
  EMBER_FRAMES_FOLDED, /* each run of foreign frames is one, named after the call that entered it */
  EMBER_N_FRAME_CHOICES,
} EmberFrames;

/* Which frames a call tree has, whatever is weighed on it. */
typedef struct
{
  EmberGrouping grouping;
  EmberFrames frames;
  gboolean is_raw;              /* as recorded: safe points stay, and cut stacks get no marker */
  gboolean collapses_recursion; /* a method that calls itself is one frame */
} EmberShape;

gboolean ember_shape_equal (EmberShape a, EmberShape b);

#define EMBER_OPEN_START (-EMBER_TIME_LIMIT * 2)
#define EMBER_OPEN_END (EMBER_TIME_LIMIT * 2)

/* It includes `from` and excludes `to`. */
typedef struct
{
  gint64 from;
  gint64 to;
} EmberRange;

#define EMBER_WHOLE_RANGE ((EmberRange){ EMBER_OPEN_START, EMBER_OPEN_END })

static inline gboolean
ember_range_is_whole (EmberRange range)
{
  return range.from == EMBER_OPEN_START && range.to == EMBER_OPEN_END;
}

static inline gboolean
ember_range_contains (EmberRange range, gint64 time)
{
  return time >= range.from && time < range.to;
}

/* Returns: how much of the time from @start to @end lies in @range. */
static inline gint64
ember_range_overlap (EmberRange range, gint64 start, gint64 end)
{
  return MAX (0, MIN (end, range.to) - MAX (start, range.from));
}

typedef struct _EmberFilter EmberFilter;

/* All that decides the numbers. The window, the command line and pictures each hold one of these. */
typedef struct
{
  const char *metric; /* interned or static; NULL for the trace's default */
  EmberRange range;
  GBytes *threads;     /* a byte for each thread id, 1 if it is chosen; NULL for all */
  guint32 object_type; /* 0 for all */
  EmberShape shape;
  EmberFilter *filter; /* nullable */
} EmberQuery;

#define EMBER_QUERY_INIT ((EmberQuery){ .range = EMBER_WHOLE_RANGE })

EmberQuery ember_query_copy (const EmberQuery *self);
void ember_query_clear (EmberQuery *self);
gboolean ember_query_equal (const EmberQuery *a, const EmberQuery *b);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberQuery, ember_query_clear)

/* Adds @thread to those chosen, or takes it out. With none left, all are meant again. */
void ember_query_choose_thread (EmberQuery *self, guint n_threads, guint32 thread, gboolean is_chosen);

/* Returns: (transfer none) (nullable): the bytes of `threads`. */
const guint8 *ember_query_get_thread_mask (const EmberQuery *self);
gboolean ember_query_has_thread (const EmberQuery *self, guint32 thread);

/* Returns: whether what happened on @thread at @stack counts, if it lies in the range. */
gboolean ember_query_selects (const EmberQuery *self, guint32 thread, guint32 stack);
