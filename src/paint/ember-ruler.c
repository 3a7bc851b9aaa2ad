#include "ember-ruler.h"

#include <math.h>

#include "ember-format.h"

#define ROWS_BETWEEN_TICKS 4.5

EmberBox
ember_axis_place (const EmberAxis *self, EmberBox box, gint64 start, gint64 end)
{
  double right = self->x + self->width;

  box.x = floor (CLAMP (ember_axis_x (self, start), self->x, right - 1));
  box.width = MAX (1, round (CLAMP (ember_axis_x (self, end), self->x, right)) - box.x);
  return box;
}

/* Returns: the smallest of 1, 2, 5, 10, 20… that is at least @least. */
static gint64
round_step (double least)
{
  gint64 power = 1;

  while ((double) power * 5 < least)
    power *= 10;
  return (double) power >= least ? power : (double) power * 2 >= least ? power * 2 : power * 5;
}

void
ember_paint_ruler (EmberPainter *painter, EmberBox box, const EmberAxis *axis, gboolean as_durations)
{
  gint64 step = round_step ((double) (axis->range.to - axis->range.from) / MAX (axis->width, 1) *
                            painter->row_height * ROWS_BETWEEN_TICKS);

  ember_paint_fill (painter, (EmberBox){ box.x, box.y + box.height - 1, box.width, 1 }, painter->theme.rule);
  for (gint64 time = (axis->range.from + step - 1) / step * step; time < axis->range.to; time += step)
    {
      g_autofree char *label = as_durations ? ember_format_duration (time) : ember_format_time (time, step);
      double x = floor (ember_axis_x (axis, time));
      EmberBox room = { x + 4, box.y, axis->x + axis->width - x - 4, box.height };

      ember_paint_fill (painter, (EmberBox){ x, box.y + 4, 1, box.height - 4 }, painter->theme.rule);
      if (ember_painter_measure (painter, label, EMBER_TEXT_SMALL) <= room.width)
        ember_paint_text (painter, room, label, EMBER_TEXT_SMALL, painter->theme.faint_text, 0);
    }
}
