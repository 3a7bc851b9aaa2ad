#include "ember-timeline-layout.h"

#include <math.h>

#include "ember-legend.h"
#include "ember-track-painters.h"
#include "heap/ember-snapshot-marks.h"

#define LABEL_ROWS 8.5
#define MARGIN 8
#define EXPANDER_WIDTH 22
#define TRACK_PADDING 2
#define THIN_SPAN_HEIGHT 5

EmberAxis
ember_timeline_get_axis (const EmberPainter *painter, EmberBox box, const EmberTimelineView *view)
{
  double labels = round (MIN (painter->row_height * LABEL_ROWS, box.width / 3));

  return (EmberAxis){ box.x + labels, MAX (floor (box.width - labels - MARGIN), 1), view->viewport };
}

static double
height_of (const EmberPainter *painter, const EmberTimelineView *view, EmberTrackKey key)
{
  gboolean is_expanded = ember_track_set_has (view->expanded, key);
  double row = painter->row_height;
  guint n_rows;

  switch (ember_track_kind (key))
    {
    case EMBER_TRACK_ACTIVITY:
      return round (row * 2.2);
    case EMBER_TRACK_HEAP:
    case EMBER_TRACK_POOL:
    case EMBER_TRACK_COUNTER:
      return round (row * 1.7);
    case EMBER_TRACK_THREAD:
      return row * (1 + (is_expanded ? ember_track_get_thread_lane (view->lanes, key)->depth : 0));
    case EMBER_TRACK_SPANS:
      n_rows = view->lanes->span_rows[ember_track_id (key)]->len;
      return MAX (row, n_rows * (is_expanded ? row - 2 : THIN_SPAN_HEIGHT) + 2 * TRACK_PADDING);
    default:
      return row;
    }
}

static void
paint_expander (EmberPainter *painter, EmberBox box, gboolean is_expanded)
{
  static const EmberVertex chevrons[][3] = { { { -2, -4 }, { 2, 0 }, { -2, 4 } },
                                             { { -4, -2 }, { 0, 2 }, { 4, -2 } } };
  GArray *vertices = g_array_new (FALSE, FALSE, sizeof (EmberVertex));

  for (int i = 0; i < 3; i++)
    g_array_append_vals (vertices,
                         &(EmberVertex){ box.x + box.width / 2 + 1 + chevrons[is_expanded][i].x,
                                         box.y + box.height / 2 + chevrons[is_expanded][i].y },
                         1);
  ember_paint_path (painter, EMBER_ITEM_LINE, vertices, painter->theme.faint_text);
}

static void
paint_label (const EmberTrackCanvas *canvas, EmberBox track, EmberTrackKey key)
{
  EmberPainter *painter = canvas->painter;
  const EmberTimelineView *view = canvas->view;
  EmberTrackKind kind = ember_track_kind (key);
  g_autofree char *label = ember_track_dup_label (view->lanes, key);
  EmberBox all = { track.x, track.y, canvas->axis.x - track.x, track.height };
  EmberBox expander = { track.x, track.y, EXPANDER_WIDTH, painter->row_height };
  gboolean is_chosen =
      kind == EMBER_TRACK_THREAD && view->query->threads != NULL &&
      ember_query_has_thread (view->query, ember_track_get_thread_lane (view->lanes, key)->thread);
  gboolean is_heading = kind != EMBER_TRACK_THREAD && kind != EMBER_TRACK_COUNTER;

  if (is_chosen)
    ember_paint_fill (painter, track, ember_color_fade (painter->theme.accent, 0.18));
  ember_paint_text (
      painter,
      (EmberBox){ all.x + EXPANDER_WIDTH, all.y, all.width - EXPANDER_WIDTH - 4, painter->row_height }, label,
      is_chosen ? EMBER_TEXT_BOLD : EMBER_TEXT_NORMAL,
      is_heading || is_chosen ? painter->theme.text : painter->theme.faint_text, 0);
  ember_paint_hit (painter, (EmberHit){ all, EMBER_HIT_TRACK_LABEL, key });
  if (ember_track_can_expand (key))
    {
      paint_expander (painter, expander, ember_track_set_has (view->expanded, key));
      ember_paint_hit (
          painter, (EmberHit){ kind >= EMBER_TRACK_THREAD_GROUP ? all : expander, EMBER_HIT_EXPANDER, key });
    }
}

static void
paint_thread (const EmberTrackCanvas *canvas, EmberBox body, EmberTrackKey key)
{
  const EmberThreadLane *lane = ember_track_get_thread_lane (canvas->view->lanes, key);
  double row = canvas->painter->row_height;

  ember_paint_thread_states (canvas,
                             (EmberBox){ body.x, body.y + 1, body.width, row - 2 * TRACK_PADDING - 2 }, lane);
  if (ember_track_set_has (canvas->view->expanded, key))
    ember_paint_stack_chart (
        canvas, (EmberBox){ body.x, body.y + row - TRACK_PADDING, body.width, body.height }, lane);
}

static void
paint_body (const EmberTrackCanvas *canvas, EmberBox body, EmberTrackKey key)
{
  switch (ember_track_kind (key))
    {
    case EMBER_TRACK_ACTIVITY:
      ember_paint_activity (canvas, body);
      break;
    case EMBER_TRACK_GC:
      ember_paint_spans (canvas, body, EMBER_SPAN_GC_BACKGROUND);
      ember_paint_spans (canvas, body, EMBER_SPAN_GC_PAUSE);
      break;
    case EMBER_TRACK_HEAP:
      ember_paint_heap (canvas, body);
      break;
    case EMBER_TRACK_SNAPSHOTS:
      ember_paint_snapshot_marks (canvas->painter, body, &canvas->axis, canvas->view->lanes->trace->index,
                                  EMBER_HIT_SNAPSHOT);
      break;
    case EMBER_TRACK_SPANS:
      ember_paint_spans (canvas, body, ember_track_id (key));
      break;
    case EMBER_TRACK_POOL:
      ember_paint_spans (canvas, (EmberBox){ body.x, body.y + body.height - 10, body.width, 10 },
                         EMBER_SPAN_POOL);
      ember_paint_pool_counters (canvas, body);
      break;
    case EMBER_TRACK_THREAD:
      paint_thread (canvas, body, key);
      break;
    case EMBER_TRACK_COUNTER:
      ember_paint_counter (canvas, body,
                           ember_index_counter (canvas->view->lanes->trace->index, ember_track_id (key)));
      break;
    case EMBER_TRACK_THREAD_GROUP:
      if (ember_track_set_has (canvas->view->expanded, key))
        ember_paint_thread_legend (canvas->painter, body,
                                   ember_trace_find_metric (canvas->view->lanes->trace, "off-cpu") != NULL);
      break;
    default:
      break;
    }
}

static void
paint_track (const EmberTrackCanvas *canvas, EmberBox track, EmberTrackKey key)
{
  EmberBox body = { canvas->axis.x, track.y, canvas->axis.width, track.height };

  if (track.y + track.height <= canvas->visible.y || track.y >= canvas->visible.y + canvas->visible.height)
    return;
  if (ember_track_kind (key) != EMBER_TRACK_THREAD)
    ember_paint_fill (canvas->painter, (EmberBox){ track.x, track.y - 1, track.width, 1 },
                      ember_color_fade (canvas->painter->theme.rule, 0.6));
  ember_paint_hit (canvas->painter, (EmberHit){ body, EMBER_HIT_TRACK, key });
  paint_label (canvas, track, key);
  paint_body (canvas, ember_box_inset (body, 0, TRACK_PADDING), key);
}

/* Paints the pinned tracks or the others, from @y down. Returns: their height. */
static double
paint_tracks (const EmberTrackCanvas *canvas, EmberBox box, const GArray *keys, gboolean pinned, double y)
{
  double top = y;

  for (guint i = 0; i < keys->len; i++)
    {
      EmberTrackKey key = g_array_index (keys, EmberTrackKey, i);
      double height = height_of (canvas->painter, canvas->view, key);

      if (ember_track_set_has (canvas->view->pinned, key) != pinned)
        continue;
      paint_track (canvas, (EmberBox){ box.x, y, box.width, height }, key);
      y += height;
    }
  return y - top;
}

static double
height_of_pinned (const EmberPainter *painter, const EmberTimelineView *view, const GArray *keys)
{
  double height = painter->row_height;

  for (guint i = 0; i < keys->len; i++)
    if (ember_track_set_has (view->pinned, g_array_index (keys, EmberTrackKey, i)))
      height += height_of (painter, view, g_array_index (keys, EmberTrackKey, i));
  return height;
}

double
ember_paint_timeline (EmberPainter *painter, EmberBox box, const EmberTimelineView *view)
{
  g_autoptr (GArray) keys = ember_timeline_list_tracks (view, FALSE);
  EmberBox fixed = { box.x, box.y, box.width, height_of_pinned (painter, view, keys) };
  EmberBox ruler = { box.x, box.y, box.width, painter->row_height };
  EmberTrackCanvas canvas = { painter,
                              view,
                              ember_timeline_get_axis (painter, box, view),
                              { box.x, box.y + fixed.height, box.width, box.height - fixed.height } };
  double scrolled_height =
      paint_tracks (&canvas, box, keys, FALSE, round (box.y + fixed.height - view->scroll));

  /* This covers whatever has been scrolled beneath it. */
  ember_paint_fill (painter, fixed, painter->theme.background);
  ember_paint_hit (painter, (EmberHit){ fixed, EMBER_HIT_RULER });
  canvas.visible = box;
  paint_tracks (&canvas, box, keys, TRUE, box.y + ruler.height);
  ember_paint_ruler (painter, ruler, &canvas.axis, FALSE);
  ember_paint_fill (painter, (EmberBox){ box.x, box.y + fixed.height - 1, box.width, 1 },
                    painter->theme.rule);
  return fixed.height + scrolled_height;
}

void
ember_paint_timeline_range (EmberPainter *painter, EmberBox box, const EmberTimelineView *view)
{
  EmberAxis axis = ember_timeline_get_axis (painter, box, view);
  EmberRange range = ember_trace_clamp (view->lanes->trace, view->query->range);
  EmberBox chosen = ember_axis_place (&axis, box, range.from, range.to);
  EmberColor veil = ember_color_fade (painter->theme.background, 0.62);
  double right = chosen.x + chosen.width;

  if (ember_range_is_whole (view->query->range))
    return;
  ember_paint_fill (painter, (EmberBox){ axis.x, box.y, chosen.x - axis.x, box.height }, veil);
  ember_paint_fill (painter, (EmberBox){ right, box.y, axis.x + axis.width - right, box.height }, veil);
  if (ember_range_overlap (axis.range, range.from, range.to) == 0)
    return;

  if (range.from >= axis.range.from)
    ember_paint_fill (painter, (EmberBox){ chosen.x - 1, box.y, 2, box.height }, painter->theme.accent);
  if (range.to <= axis.range.to)
    ember_paint_fill (painter, (EmberBox){ right - 1, box.y, 2, box.height }, painter->theme.accent);
  ember_paint_fill (painter, (EmberBox){ chosen.x, box.y, chosen.width, painter->row_height },
                    ember_color_fade (painter->theme.accent, 0.2));
}

double
ember_timeline_scroll_to_track (const EmberPainter *painter,
                                EmberBox box,
                                const EmberTimelineView *view,
                                EmberTrackKey key)
{
  g_autoptr (GArray) keys = ember_timeline_list_tracks (view, FALSE);
  double room = box.height - height_of_pinned (painter, view, keys);
  double top = 0;

  for (guint i = 0; i < keys->len; i++)
    {
      EmberTrackKey candidate = g_array_index (keys, EmberTrackKey, i);
      double height = height_of (painter, view, candidate);

      if (ember_track_set_has (view->pinned, candidate))
        continue;
      if (candidate == key)
        return MIN (top, MAX (view->scroll, top + height - room));
      top += height;
    }
  return view->scroll;
}
