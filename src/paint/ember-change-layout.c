#include "ember-change-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "compare/ember-change-list.h"
#include "compare/ember-change-words.h"

#define SWATCH 12
#define GAP 5
#define SPACING 14
#define NARROWEST_GONE_BOX 60

double
ember_paint_change_legend (EmberPainter *painter, EmberBox box)
{
  /* Translators: how a method's cost compares with the baseline. */
  static const char *const labels[] = { N_ ("Half or less"), N_ ("Less"), N_ ("Within noise"), N_ ("More"),
                                        N_ ("Double or more") };
  double x = box.x;

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      double width = ember_painter_measure (painter, _ (labels[i]), EMBER_TEXT_NORMAL);

      if (x + SWATCH + GAP + width > box.x + box.width)
        break;
      ember_paint_fill (painter, (EmberBox){ x, round (box.y + (box.height - SWATCH) / 2), SWATCH, SWATCH },
                        painter->theme.changes[i]);
      ember_paint_text (painter, (EmberBox){ x + SWATCH + GAP, box.y, width + GAP, box.height },
                        _ (labels[i]), EMBER_TEXT_NORMAL, painter->theme.text, 0);
      x += SWATCH + GAP + width + SPACING;
    }
  return x - box.x;
}

void
ember_paint_gone_strip (EmberPainter *painter, EmberBox box, const EmberProfile *profile, const GArray *gone)
{
  double x = box.x + GAP;
  guint i;

  /* Translators: this heads the methods that only the baseline has. */
  x += ceil (ember_paint_text (painter, ember_box_inset (box, GAP, 0), _ ("Gone"), EMBER_TEXT_BOLD,
                               painter->theme.text, 0)) +
       GAP * 2;
  for (i = 0; i < gone->len && box.x + box.width - x > NARROWEST_GONE_BOX * 3; i++)
    {
      const EmberChangeRow *row = &g_array_index (gone, EmberChangeRow, i);
      g_autofree char *delta = ember_format_delta (profile->unit, profile->scales.per, &row->total);
      double width = ember_painter_measure (painter, row->label, EMBER_TEXT_BOLD) +
                     ember_painter_measure (painter, delta, EMBER_TEXT_NORMAL) + SPACING * 2;
      EmberBox place = { x, box.y, floor (MIN (width, box.x + box.width - x - NARROWEST_GONE_BOX)),
                         box.height };

      ember_paint_changed_frame (painter, place, ember_profile_symbol (profile, row->id),
                                 (EmberFrameMark){ painter->theme.changes[0], delta }, FALSE, TRUE);
      ember_paint_hit (painter, (EmberHit){ place, EMBER_HIT_GONE, row->id, row });
      x += place.width + GAP;
    }
  if (i < gone->len)
    {
      g_autofree char *more = g_strdup_printf (ngettext ("%u more", "%u more", gone->len - i), gone->len - i);

      ember_paint_text (painter, (EmberBox){ x, box.y, box.x + box.width - x, box.height }, more,
                        EMBER_TEXT_SMALL, painter->theme.faint_text, 0);
    }
}
