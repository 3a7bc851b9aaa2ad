#include "ember-tree-layout.h"

#include <glib/gi18n.h>

#include "ember-format.h"

#define INDENT 10
#define COLUMN_WIDTH 170
#define SHARE_WIDTH 56
#define SMALLEST_SHARE 0.005

static GPtrArray *
choose_rows (EmberOutline *outline, guint limit)
{
  double share = SMALLEST_SHARE;
  GPtrArray *rows = ember_outline_list (outline, share);

  while (rows->len > limit && share < 0.2)
    {
      share *= 1.5;
      g_ptr_array_unref (rows);
      rows = ember_outline_list (outline, share);
    }
  return rows;
}

static void
paint_cost (EmberPainter *painter, EmberBox cell, const EmberProfile *profile, gint64 weight)
{
  double share = ember_profile_share (profile, weight);
  g_autofree char *value = ember_format_value (profile->unit, weight);
  g_autofree char *percentage = ember_format_share (share);
  EmberBox bar = ember_box_inset (cell, 6, 2);
  EmberColor color = weight > 0 ? painter->theme.text : painter->theme.faint_text;

  bar.width *= share;
  ember_paint_fill (painter, bar, ember_color_fade (painter->theme.accent, 0.25));
  ember_paint_text (painter, (EmberBox){ cell.x, cell.y, cell.width - SHARE_WIDTH - 10, cell.height }, value,
                    EMBER_TEXT_NORMAL, color, 1);
  ember_paint_text (painter, ember_box_inset (cell, 10, 0), percentage, EMBER_TEXT_NORMAL,
                    painter->theme.faint_text, 1);
}

static EmberBox
column (EmberBox row, int from_right)
{
  return (EmberBox){ row.x + row.width - from_right * COLUMN_WIDTH, row.y, COLUMN_WIDTH, row.height };
}

static void
paint_row (EmberPainter *painter,
           EmberBox row,
           const EmberProfile *profile,
           const EmberBranch *branch,
           double indent)
{
  const EmberSymbol *symbol = ember_profile_symbol (profile, branch->symbol);
  EmberBox name = { row.x + indent + 14, row.y, column (row, 2).x - row.x - indent - 14, row.height };

  ember_paint_fill (painter, (EmberBox){ row.x + indent, row.y + row.height / 2 - 5, 10, 10 },
                    ember_theme_color_of_symbol (&painter->theme, symbol));
  ember_paint_text (painter, name, symbol->label,
                    symbol->owner == EMBER_OWNER_MINE ? EMBER_TEXT_BOLD : EMBER_TEXT_NORMAL,
                    painter->theme.text, 0);
  paint_cost (painter, column (row, 2), profile, branch->total.weight);
  paint_cost (painter, column (row, 1), profile, branch->self.weight);
}

static void
paint_header (EmberPainter *painter, EmberBox row)
{
  EmberColor color = painter->theme.faint_text;

  ember_paint_text (painter, row, _ ("Method"), EMBER_TEXT_BOLD, color, 0);
  ember_paint_text (painter, ember_box_inset (column (row, 2), 10, 0), _ ("Inclusive"), EMBER_TEXT_BOLD,
                    color, 1);
  ember_paint_text (painter, ember_box_inset (column (row, 1), 10, 0), _ ("Exclusive"), EMBER_TEXT_BOLD,
                    color, 1);
  ember_paint_fill (painter, (EmberBox){ row.x, row.y + row.height - 1, row.width, 1 }, painter->theme.rule);
}

double
ember_paint_call_tree (EmberPainter *painter, EmberBox box, EmberOutline *outline)
{
  guint limit = (guint) MAX (box.height / painter->row_height - 1, 0);
  g_autoptr (GPtrArray) rows = choose_rows (outline, limit);
  EmberBox row = { box.x, box.y, box.width, painter->row_height };
  guint depth = 1;
  double step;

  /* Deep trees get a finer indentation, so that names keep half of their column. */
  for (guint i = 0; i < rows->len; i++)
    depth = MAX (depth, ((const EmberBranch *) rows->pdata[i])->depth);
  step = CLAMP ((box.width - 2 * COLUMN_WIDTH) / 2 / depth, 0, INDENT);

  paint_header (painter, row);
  for (guint i = 0; i < MIN (rows->len, limit); i++)
    {
      const EmberBranch *branch = rows->pdata[i];

      row.y += row.height;
      paint_row (painter, row, ember_outline_get_profile (outline), branch,
                 (int) (step * (branch->depth - 1)));
    }
  return (rows->len + 1) * row.height;
}
