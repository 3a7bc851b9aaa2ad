#include "ember-waterfall-layout.h"

#include <math.h>

#include "ember-ruler.h"
#include "ember-vocabulary.h"

#define MARGIN 12
#define NAME_SHARE 0.4
#define DURATION_ROWS 4

double
ember_waterfall_get_row_height (const EmberPainter *painter)
{
  return painter->row_height + 2;
}

static void
paint_row (EmberPainter *painter,
           EmberBox row,
           const EmberAxis *axis,
           const EmberTrace *trace,
           const EmberSpan *span,
           gint64 origin)
{
  const EmberTheme *theme = &painter->theme;
  g_autofree char *duration = ember_span_dup_duration (span);
  gboolean is_request = span->kind == EMBER_SPAN_REQUEST;
  double duration_width = painter->row_height * DURATION_ROWS;
  double indent = is_request ? MARGIN : 2 * MARGIN;
  EmberBox name = { row.x + indent, row.y, axis->x - row.x - indent - duration_width - MARGIN, row.height };
  EmberBox bar = ember_axis_place (axis, ember_box_inset (row, 0, 4), span->start - origin,
                                   ember_span_end (span) - origin);

  ember_paint_text (painter, name, ember_trace_get_string (trace, span->name),
                    is_request ? EMBER_TEXT_BOLD : EMBER_TEXT_NORMAL, theme->text, 0);
  ember_paint_text (painter, (EmberBox){ name.x + name.width, row.y, duration_width, row.height }, duration,
                    EMBER_TEXT_NORMAL, theme->faint_text, 1);
  bar.width = MAX (bar.width, 2);
  ember_paint_fill (painter, bar, ember_theme_color_of_span (theme, span));
  if (theme->is_high_contrast)
    ember_paint_border (painter, bar, theme->text, 1);
  ember_paint_hit (painter, (EmberHit){ row, EMBER_HIT_SPAN, span->kind, span });
}

double
ember_paint_waterfall (EmberPainter *painter,
                       EmberBox box,
                       double scroll,
                       const EmberTrace *trace,
                       const GPtrArray *spans,
                       const EmberSpan *focus)
{
  const EmberSpan *request = g_ptr_array_index (spans, 0);
  double names = round (box.width * NAME_SHARE);
  EmberAxis axis = { box.x + names, MAX (box.width - names - MARGIN, 1), { 0, MAX (request->duration, 1) } };
  EmberBox ruler = { box.x, box.y, box.width, ember_waterfall_get_row_height (painter) };

  for (guint i = (guint) (scroll / ruler.height);
       i < spans->len && (i + 1) * ruler.height - scroll < box.height; i++)
    {
      EmberBox row = { box.x, round (box.y + (i + 1) * ruler.height - scroll), box.width, ruler.height };

      if (g_ptr_array_index (spans, i) == focus)
        ember_paint_fill (painter, row, ember_color_fade (painter->theme.accent, 0.18));
      paint_row (painter, row, &axis, trace, g_ptr_array_index (spans, i), request->start);
    }

  ember_paint_fill (painter, ruler, painter->theme.background);
  ember_paint_hit (painter, (EmberHit){ ruler, EMBER_HIT_RULER });
  ember_paint_ruler (painter, ruler, &axis, TRUE);
  return (spans->len + 1) * ruler.height;
}
