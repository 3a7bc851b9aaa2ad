#include "ember-theme.h"

#define LIGHTNESS_STEPS 7
#define LIGHTNESS_STEP 0.02

/* The text colour has a contrast of at least 4.5:1 on every fill, and the fills of ownership
 * stay apart under the common forms of colour blindness. */
static const EmberTheme light = {
  .background = 0xffffffff, .text = 0x1a1a1aff, .faint_text = 0x5e5c64ff, .rule = 0xdeddddff, .neutral = 0xd4d3d0ff,
  .accent = 0x1c71d8ff, .alarm = 0xf66151ff, .waiting = 0xe4e3e1ff, .running = 0x57b87fff,
  .preempted = 0x3584e4ff,
  .changes = { 0x5b9fe3ff, 0xb3d2f2ff, 0xe8e7e5ff, 0xfbc797ff, 0xf0883eff },
  .owners = { 0xffa348ff, 0xf5e6a0ff, 0xb5d3f5ff, 0xb583cfff, 0x74b09aff },
  .spans = {
    [EMBER_SPAN_GC_PAUSE] = 0xb583cfff, [EMBER_SPAN_GC_BLOCKING] = 0xb583cfff, [EMBER_SPAN_GC_BACKGROUND] = 0x813d9cff,
    [EMBER_SPAN_LOCK] = 0xf07f76ff, [EMBER_SPAN_WAIT] = 0xcdab8fff, [EMBER_SPAN_REQUEST] = 0x85b6efff,
    [EMBER_SPAN_HTTP] = 0x6cc3c9ff, [EMBER_SPAN_CONNECT] = 0x6cc3c9ff, [EMBER_SPAN_QUERY] = 0x8fcf8aff,
    [EMBER_SPAN_FILE] = 0x74b09aff, [EMBER_SPAN_EXCEPTION] = 0xf66151ff, [EMBER_SPAN_POOL] = 0xe5a50aff,
    [EMBER_SPAN_JIT] = 0xdc8addff, [EMBER_SPAN_ACTIVITY] = 0xffa348ff, [EMBER_SPAN_SOCKET] = 0x6cc3c9ff,
  },
};

static const EmberTheme dark = {
  .background = 0x1e1e1eff, .text = 0xffffffff, .faint_text = 0xb0afb3ff, .rule = 0x3a3a3dff, .neutral = 0x48484cff,
  .accent = 0x78aeedff, .alarm = 0xc01c28ff, .waiting = 0x66666bff, .running = 0x26854fff,
  .preempted = 0x62a0eaff,
  .changes = { 0x1f6fc4ff, 0x2c4a6bff, 0x3a3a3dff, 0x6e4522ff, 0xb85400ff },
  .owners = { 0xb35400ff, 0x5c5326ff, 0x2f6aa8ff, 0x57306eff, 0x17493fff },
  .spans = {
    [EMBER_SPAN_GC_PAUSE] = 0x9141acff, [EMBER_SPAN_GC_BLOCKING] = 0x9141acff, [EMBER_SPAN_GC_BACKGROUND] = 0xdc8addff,
    [EMBER_SPAN_LOCK] = 0xb8383bff, [EMBER_SPAN_WAIT] = 0x865e3cff, [EMBER_SPAN_REQUEST] = 0x2f6aa8ff,
    [EMBER_SPAN_HTTP] = 0x1d7880ff, [EMBER_SPAN_CONNECT] = 0x1d7880ff, [EMBER_SPAN_QUERY] = 0x377d33ff,
    [EMBER_SPAN_FILE] = 0x2a7564ff, [EMBER_SPAN_EXCEPTION] = 0xd3303aff, [EMBER_SPAN_POOL] = 0x946c00ff,
    [EMBER_SPAN_JIT] = 0x9c4a9dff, [EMBER_SPAN_ACTIVITY] = 0xb35400ff, [EMBER_SPAN_SOCKET] = 0x1d7880ff,
  },
};

EmberTheme
ember_theme_get (gboolean is_dark, gboolean is_high_contrast)
{
  EmberTheme theme = is_dark ? dark : light;

  theme.is_high_contrast = is_high_contrast;
  if (is_high_contrast)
    {
      theme.faint_text = theme.text;
      theme.rule = ember_color_mix (theme.background, theme.text, 0.5);
    }
  return theme;
}

EmberColor
ember_theme_color_of_symbol (const EmberTheme *self, const EmberSymbol *symbol)
{
  int step = (int) (g_str_hash (symbol->name) % LIGHTNESS_STEPS) - LIGHTNESS_STEPS / 2;

  if (ember_role_blocks (symbol->role))
    return self->waiting;
  if (symbol->name[0] == '\0' || symbol->role == EMBER_ROLE_CUT_MARKER)
    return self->neutral;
  return ember_color_mix (self->owners[symbol->owner], step < 0 ? 0x000000ff : 0xffffffff,
                          ABS (step) * LIGHTNESS_STEP / 2);
}

EmberColor
ember_theme_color_of_span (const EmberTheme *self, const EmberSpan *span)
{
  return span->flags & EMBER_SPAN_FAILED ? self->alarm : self->spans[span->kind];
}

EmberColor
ember_color_mix (EmberColor from, EmberColor to, double amount)
{
  EmberColor mixed = 0;

  for (int i = 0; i < 4; i++)
    mixed =
        mixed << 8 |
        (guint) ((ember_color_channel (from, i) * (1 - amount) + ember_color_channel (to, i) * amount) * 255 +
                 0.5);
  return mixed;
}

EmberColor
ember_color_fade (EmberColor color, double opacity)
{
  return (color & ~0xffu) | (guint) ((color & 0xff) * CLAMP (opacity, 0, 1));
}
