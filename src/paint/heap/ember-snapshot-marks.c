#include "ember-snapshot-marks.h"

#include <math.h>

#include "ember-format.h"

#define POLE_WIDTH 2
#define PADDING 5

void
ember_paint_snapshot_marks (EmberPainter *painter,
                            EmberBox box,
                            const EmberAxis *axis,
                            const EmberIndex *index,
                            EmberHitKind hit_kind)
{
  const EmberTheme *theme = &painter->theme;

  for (guint i = 0; i < index->heaps->len; i++)
    {
      const EmberHeapSnapshot *snapshot = g_ptr_array_index (index->heaps, i);
      g_autofree char *size = ember_format_value (EMBER_UNIT_BYTES, snapshot->bytes);
      /* A snapshot with flaws holds less than the heap did, or an estimate of it. */
      g_autofree char *text = g_strconcat (snapshot->flaws & ~EMBER_HEAP_UNNAMED ? "⚠ " : "", size, NULL);
      double x = floor (ember_axis_x (axis, snapshot->time));
      EmberBox flag = { x, box.y,
                        ember_painter_measure (painter, text, EMBER_TEXT_SMALL) + 2 * PADDING + POLE_WIDTH,
                        box.height };

      if (snapshot->time < MAX (axis->range.from, 0) || snapshot->time > axis->range.to)
        continue;
      if (x + flag.width > box.x + box.width)
        flag.x = x - flag.width + POLE_WIDTH;
      ember_paint_fill (painter, flag, ember_color_mix (theme->background, theme->accent, 0.25));
      ember_paint_fill (painter, (EmberBox){ x, box.y, POLE_WIDTH, box.height }, theme->accent);
      ember_paint_text (painter, flag, text, EMBER_TEXT_SMALL, theme->text, 0.5);
      ember_paint_hit (painter, (EmberHit){ flag, hit_kind, i, snapshot });
    }
}
