/* A thread's row, and the stack chart that it expands into. */

#include <math.h>

#include "ember-track-painters.h"

#define IDLE_HEIGHT 2

static void
paint_idle_line (const EmberTrackCanvas *canvas, EmberBox box, const EmberThreadLane *lane)
{
  gint64 start = g_array_index (lane->runs, EmberRun, 0).start;
  gint64 end = g_array_index (lane->runs, EmberRun, lane->runs->len - 1).end;
  EmberBox line = { box.x, round (box.y + (box.height - IDLE_HEIGHT) / 2), box.width, IDLE_HEIGHT };

  if (ember_range_overlap (canvas->axis.range, start, end) > 0)
    ember_paint_fill (canvas->painter, ember_axis_place (&canvas->axis, line, start, end),
                      canvas->painter->theme.rule);
}

/* A column takes the colour of what the thread did most, and is paler the more of it was idle. */
static EmberColor
color_of_column (const EmberTheme *theme, double running, double blocked, double preempted, gboolean is_lock)
{
  EmberColor color = theme->spans[is_lock ? EMBER_SPAN_LOCK : EMBER_SPAN_WAIT];

  if (MAX (running, preempted) >= blocked - preempted)
    color = running >= preempted ? theme->running : theme->preempted;
  if (running + blocked <= 0)
    return 0;
  return ember_color_fade (color, ceil (MIN (running + blocked, 1) * 3) / 4 + 0.25);
}

void
ember_paint_thread_states (const EmberTrackCanvas *canvas, EmberBox box, const EmberThreadLane *lane)
{
  EmberStrip strip = { box };
  gboolean is_lock = FALSE;
  gint64 running_before;
  gint64 blocked_before;
  gint64 preempted_before = ember_thread_lane_sum_preempted (lane, canvas->axis.range.from);

  /* A thread keeps its row even if the filter leaves none of its samples. */
  if (lane->runs->len > 0)
    paint_idle_line (canvas, box, lane);
  ember_thread_lane_look_up (lane, canvas->axis.range.from, &running_before, &blocked_before);
  for (int column = 0; column < (int) box.width; column++)
    {
      EmberRange range = ember_axis_column (&canvas->axis, box.x + column);
      double length = (double) MAX (range.to - range.from, 1);
      gint64 running;
      gint64 blocked;
      gint64 preempted = lane->preempted > 0 ? ember_thread_lane_sum_preempted (lane, range.to) : 0;
      const EmberRun *run = ember_thread_lane_look_up (lane, range.to, &running, &blocked);

      if (run != NULL && run->state > EMBER_STATE_IDLE && run->state != EMBER_STATE_PREEMPTED)
        is_lock = run->state == EMBER_STATE_LOCK;
      ember_strip_add (&strip, canvas->painter, box.x + column,
                       color_of_column (&canvas->painter->theme, (double) (running - running_before) / length,
                                        (double) (blocked - blocked_before) / length,
                                        (double) (preempted - preempted_before) / length, is_lock));
      running_before = running;
      blocked_before = blocked;
      preempted_before = preempted;
    }
  ember_strip_add (&strip, canvas->painter, box.x + box.width, 0);
  ember_paint_pauses (canvas, box, 0.85);
}

typedef struct
{
  guint32 node;
  double left;
} OpenFrame;

/* Paints the frames from @depth down, which end at @x. */
static void
close_frames (const EmberTrackCanvas *canvas, EmberBox box, GArray *open, guint depth, double x)
{
  EmberPainter *painter = canvas->painter;
  const EmberCallTree *tree = canvas->view->lanes->tree;

  for (guint i = depth; i < open->len; i++)
    {
      OpenFrame frame = g_array_index (open, OpenFrame, i);
      EmberBox place = { frame.left, box.y + i * painter->row_height, x - frame.left, painter->row_height };

      if (place.y + place.height <= canvas->visible.y ||
          place.y >= canvas->visible.y + canvas->visible.height)
        continue;
      ember_paint_frame (painter, place, ember_symbol_table_get (tree->symbols, tree->symbol[frame.node]),
                         FALSE, FALSE);
      ember_paint_hit (painter, (EmberHit){ place, EMBER_HIT_NODE, frame.node });
    }
  g_array_set_size (open, depth);
}

static gboolean
is_within (const EmberCallTree *tree, guint32 node, guint32 ancestor)
{
  return node >= ancestor && node < tree->end[ancestor];
}

void
ember_paint_stack_chart (const EmberTrackCanvas *canvas, EmberBox box, const EmberThreadLane *lane)
{
  const EmberLanes *lanes = canvas->view->lanes;
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenFrame));

  for (int column = 0; column < (int) box.width; column++)
    {
      double x = box.x + column;
      guint32 node = ember_lanes_find_node (lanes, lane, ember_axis_time (&canvas->axis, x + 0.5));
      guint n_shared = open->len;
      guint32 shared;

      while (n_shared > 0 &&
             !is_within (lanes->tree, node, g_array_index (open, OpenFrame, n_shared - 1).node))
        n_shared--;
      close_frames (canvas, box, open, n_shared, x);
      for (shared = n_shared > 0 ? g_array_index (open, OpenFrame, n_shared - 1).node : 0; node != shared;
           node = lanes->tree->parent[node])
        g_array_insert_vals (open, n_shared, &(OpenFrame){ node, x }, 1);
    }
  close_frames (canvas, box, open, 0, box.x + box.width);
}
