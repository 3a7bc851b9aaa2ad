#pragma once

#include "ember-symbol-table.h"

/* 0xRRGGBBAA */
typedef guint32 EmberColor;

typedef struct
{
  EmberColor background;
  EmberColor text;
  EmberColor faint_text;
  EmberColor rule;
  EmberColor neutral;
  EmberColor accent;
  EmberColor alarm;
  EmberColor waiting;
  EmberColor running;
  EmberColor preempted;
  EmberColor owners[EMBER_N_OWNERS];
  EmberColor spans[EMBER_N_SPAN_KINDS];
  EmberColor changes[5]; /* by ember_change_grade(), from much less to much more */
  gboolean is_high_contrast;
} EmberTheme;

EmberTheme ember_theme_get (gboolean is_dark, gboolean is_high_contrast);

/* Colour means ownership, or waiting. The name only varies the lightness a little, the same in every run. */
EmberColor ember_theme_color_of_symbol (const EmberTheme *self, const EmberSymbol *symbol);

EmberColor ember_theme_color_of_span (const EmberTheme *self, const EmberSpan *span);

EmberColor ember_color_mix (EmberColor from, EmberColor to, double amount);
EmberColor ember_color_fade (EmberColor color, double opacity);

/* Returns: channel @i of @color (red, green, blue, alpha), from 0 to 1. */
static inline double
ember_color_channel (EmberColor color, int i)
{
  return (color >> (24 - 8 * i) & 0xff) / 255.0;
}
