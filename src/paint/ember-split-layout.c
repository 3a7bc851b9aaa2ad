#include "ember-split-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-format.h"

#define N_BARS 3
#define GAP 4
#define PADDING 6
#define SWATCH 10
#define SPACING 12
#define LEAST_SHARE_IN_LEGEND 0.005

typedef struct
{
  const char *title;
  const EmberTimeSplit *split;
} Bar;

static guint
list_bars (const EmberDiagnosis *diagnosis, Bar *bars)
{
  const Bar all[N_BARS] = {
    { diagnosis->whole.unit == EMBER_UNIT_TIME ? _ ("Time at work") : _ ("All samples"), &diagnosis->whole },
    { _ ("Typical request"), &diagnosis->typical },
    { _ ("Slowest requests"), &diagnosis->slowest },
  };
  guint n_bars = 0;

  for (guint i = 0; i < N_BARS; i++)
    if (all[i].split->total > 0)
      bars[n_bars++] = all[i];
  return n_bars;
}

static double
share_of (const EmberTimeSplit *split, EmberSpent part)
{
  return split->is_too_short ? 0 : (double) split->parts[part] / (double) split->total;
}

/* The colours are those of the same things in the flame graph and on the timeline. */
static void
paint_part (EmberPainter *painter, EmberBox box, EmberSpent part)
{
  const EmberTheme *theme = &painter->theme;
  const EmberColor colors[EMBER_N_SPENT] = {
    theme->owners[EMBER_OWNER_MINE],   theme->owners[EMBER_OWNER_FRAMEWORK],
    theme->spans[EMBER_SPAN_GC_PAUSE], theme->spans[EMBER_SPAN_JIT],
    theme->spans[EMBER_SPAN_LOCK],     theme->spans[EMBER_SPAN_WAIT],
    theme->spans[EMBER_SPAN_HTTP],     theme->waiting,
  };

  ember_paint_fill (painter, box, colors[part]);
  if (part == EMBER_SPENT_UNSEEN)
    ember_paint_hatch (painter, box);
  if (theme->is_high_contrast)
    ember_paint_border (painter, box, theme->text, 1);
}

static void
paint_part_label (EmberPainter *painter, EmberBox box, EmberSpent part, double share)
{
  /* Translators: a percentage. */
  g_autofree char *percentage = g_strdup_printf (_ ("%.0f%%"), share * 100);
  g_autofree char *full = g_strconcat (ember_spent_get_label (part), " ", percentage, NULL);
  const char *forms[] = { full, percentage };

  box = ember_box_inset (box, PADDING, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (ember_painter_measure (painter, forms[i], EMBER_TEXT_SMALL) <= box.width)
      {
        ember_paint_text (painter, box, forms[i], EMBER_TEXT_SMALL, painter->theme.text, 0);
        return;
      }
}

static void
paint_bar (EmberPainter *painter, EmberBox box, const EmberTimeSplit *split)
{
  double before = 0;

  if (split->is_too_short)
    {
      g_autofree char *text = ember_time_split_dup_text (split);

      ember_paint_border (painter, box, painter->theme.rule, 1);
      ember_paint_text (painter, ember_box_inset (box, PADDING, 0), text, EMBER_TEXT_SMALL,
                        painter->theme.faint_text, 0);
    }
  for (guint part = 0; part < EMBER_N_SPENT; part++)
    {
      double share = share_of (split, part);
      double left = round (box.x + before * box.width);
      EmberBox piece = { left, box.y, round (box.x + (before + share) * box.width) - left, box.height };

      before += share;
      if (piece.width < 1)
        continue;
      ember_paint_hit (painter, (EmberHit){ piece, EMBER_HIT_TRACK, part, split });
      piece.width -= piece.width > 2;
      paint_part (painter, piece, part);
      paint_part_label (painter, piece, part, share);
    }
}

/* Returns: 0 for a part that is too small to be listed. */
static double
measure_entry (EmberPainter *painter, guint part, const Bar *bars, guint n_bars)
{
  for (guint i = 0; i < n_bars; i++)
    if (share_of (bars[i].split, part) >= LEAST_SHARE_IN_LEGEND)
      return SWATCH + GAP + ember_painter_measure (painter, ember_spent_get_label (part), EMBER_TEXT_SMALL);
  return 0;
}

/* It begins under the bars, at @indent, unless it needs the room before them. */
static void
paint_legend (EmberPainter *painter, EmberBox box, double indent, const Bar *bars, guint n_bars)
{
  double spare = box.width;

  for (guint part = 0; part < EMBER_N_SPENT; part++)
    {
      double width = measure_entry (painter, part, bars, n_bars);

      spare -= width > 0 ? round (width) + SPACING : 0;
    }
  box.x += CLAMP (spare, 0, indent);
  box.width -= CLAMP (spare, 0, indent);

  for (guint part = 0; part < EMBER_N_SPENT; part++)
    {
      const char *label = ember_spent_get_label (part);
      double width = measure_entry (painter, part, bars, n_bars);

      if (width == 0 || width > box.width)
        continue;
      paint_part (painter, (EmberBox){ box.x, round (box.y + (box.height - SWATCH) / 2), SWATCH, SWATCH },
                  part);
      ember_paint_text (painter, (EmberBox){ box.x + SWATCH + GAP, box.y, width, box.height }, label,
                        EMBER_TEXT_SMALL, painter->theme.faint_text, 0);
      box.x += round (width) + SPACING;
      box.width -= round (width) + SPACING;
    }
}

double
ember_paint_time_splits (EmberPainter *painter, EmberBox box, const EmberDiagnosis *diagnosis)
{
  Bar bars[N_BARS];
  guint n_bars = list_bars (diagnosis, bars);
  double row = painter->row_height;
  double value_width = round (3.2 * row);
  double title_width = 0;
  double indent;

  for (guint i = 0; i < n_bars; i++)
    {
      g_autofree char *total = ember_format_value (bars[i].split->unit, bars[i].split->total);

      title_width = MAX (title_width,
                         ceil (ember_painter_measure (painter, bars[i].title, EMBER_TEXT_NORMAL)) + PADDING);
      value_width =
          MAX (value_width, ceil (ember_painter_measure (painter, total, EMBER_TEXT_BOLD)) + PADDING);
    }
  indent = title_width + value_width + SPACING;
  for (guint i = 0; i < n_bars; i++)
    {
      g_autofree char *total = ember_format_value (bars[i].split->unit, bars[i].split->total);
      double y = box.y + i * (row + GAP);

      ember_paint_text (painter, (EmberBox){ box.x, y, title_width, row }, bars[i].title, EMBER_TEXT_NORMAL,
                        painter->theme.text, 0);
      ember_paint_text (painter, (EmberBox){ box.x + title_width, y, value_width, row }, total,
                        EMBER_TEXT_BOLD, painter->theme.text, 1);
      ember_paint_hit (painter,
                       (EmberHit){ { box.x, y, indent, row }, EMBER_HIT_TRACK_LABEL, 0, bars[i].split });
      paint_bar (painter, (EmberBox){ box.x + indent, y, box.width - indent, row }, bars[i].split);
    }
  if (n_bars == 0)
    return 0;
  paint_legend (painter, (EmberBox){ box.x, box.y + n_bars * (row + GAP) - GAP / 2.0, box.width, row },
                indent, bars, n_bars);
  return n_bars * (row + GAP) + row - GAP;
}

char *
ember_time_splits_dup_text (const EmberDiagnosis *diagnosis)
{
  Bar bars[N_BARS];
  guint n_bars = list_bars (diagnosis, bars);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_bars; i++)
    {
      g_autofree char *total = ember_format_value (bars[i].split->unit, bars[i].split->total);
      g_autofree char *parts = ember_time_split_dup_text (bars[i].split);

      g_string_append_printf (text, "%s%s (%s): %s", i > 0 ? "\n" : "", bars[i].title, total, parts);
    }
  return g_string_free (text, FALSE);
}
