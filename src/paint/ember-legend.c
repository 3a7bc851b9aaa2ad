#include "ember-legend.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-vocabulary.h"

#define SWATCH 12
#define GAP 5
#define SPACING 14

static void
paint_entry (EmberPainter *painter, EmberBox *box, const char *label, EmberTextStyle style, EmberColor color)
{
  EmberBox swatch = { box->x, round (box->y + (box->height - SWATCH) / 2), SWATCH, SWATCH };
  double width = SWATCH + GAP + ember_painter_measure (painter, label, style);

  if (width > box->width)
    return;
  ember_paint_fill (painter, swatch, color);
  if (color == painter->theme.waiting)
    ember_paint_hatch (painter, swatch);
  if (painter->theme.is_high_contrast)
    ember_paint_border (painter, swatch, painter->theme.text, 1);
  ember_paint_text (painter, (EmberBox){ box->x + SWATCH + GAP, box->y, width, box->height }, label, style,
                    painter->theme.text, 0);
  box->x += width + SPACING;
  box->width -= width + SPACING;
}

double
ember_paint_legend (EmberPainter *painter, EmberBox box)
{
  double left = box.x;

  for (guint owner = 0; owner < EMBER_N_OWNERS; owner++)
    paint_entry (painter, &box, ember_owner_get_label (owner),
                 owner == EMBER_OWNER_MINE ? EMBER_TEXT_BOLD : EMBER_TEXT_NORMAL,
                 painter->theme.owners[owner]);
  paint_entry (painter, &box, ember_state_get_label (EMBER_STATE_WAITING), EMBER_TEXT_NORMAL,
               painter->theme.waiting);
  return box.x - left;
}

double
ember_paint_thread_legend (EmberPainter *painter, EmberBox box, gboolean has_switches)
{
  const EmberTheme *theme = &painter->theme;
  double left = box.x;

  paint_entry (painter, &box, ember_state_get_label (EMBER_STATE_RUNNING), EMBER_TEXT_SMALL, theme->running);
  if (has_switches)
    paint_entry (painter, &box, ember_state_get_label (EMBER_STATE_PREEMPTED), EMBER_TEXT_SMALL,
                 theme->preempted);
  paint_entry (painter, &box, ember_state_get_label (EMBER_STATE_LOCK), EMBER_TEXT_SMALL,
               theme->spans[EMBER_SPAN_LOCK]);
  paint_entry (painter, &box, _ ("Blocked"), EMBER_TEXT_SMALL, theme->spans[EMBER_SPAN_WAIT]);
  paint_entry (painter, &box, _ ("Paused by the GC"), EMBER_TEXT_SMALL, theme->spans[EMBER_SPAN_GC_PAUSE]);
  paint_entry (painter, &box, ember_state_get_label (EMBER_STATE_IDLE), EMBER_TEXT_SMALL, theme->rule);
  return box.x - left;
}
