#pragma once

#include "ember-display-list.h"

typedef enum
{
  EMBER_TEXT_NORMAL,
  EMBER_TEXT_BOLD,
  EMBER_TEXT_SMALL,
  EMBER_TEXT_TITLE,
  EMBER_N_TEXT_STYLES,
} EmberTextStyle;

/* Makes display lists. It keeps the text that it has shaped, which is most of the cost of a view,
 * from one list to the next. For one thread. */
typedef struct
{
  EmberTheme theme;
  double row_height;      /* of a row of text; it follows the font */
  EmberDisplayList *list; /* the one being made */

  /*< private >*/
  PangoContext *context;
  PangoFontDescription *fonts[EMBER_N_TEXT_STYLES];
  GHashTable *layouts[EMBER_N_TEXT_STYLES];
} EmberPainter;

/* Its font derives from that of @context. */
EmberPainter *ember_painter_new (PangoContext *context, EmberTheme theme);
void ember_painter_free (EmberPainter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPainter, ember_painter_free)

/* Returns: (transfer full): all that was painted since the last call. */
EmberDisplayList *ember_painter_finish (EmberPainter *self);

void ember_paint_fill (EmberPainter *self, EmberBox box, EmberColor color);
void ember_paint_hatch (EmberPainter *self, EmberBox box);
void ember_paint_border (EmberPainter *self, EmberBox box, EmberColor color, double line_width);
/* Takes over @vertices. @kind is a line or an area. */
void ember_paint_path (EmberPainter *self, EmberItemKind kind, GArray *vertices, EmberColor color);
void ember_paint_line (EmberPainter *self,
                       const EmberVertex *vertices,
                       guint n_vertices,
                       EmberColor color,
                       double line_width);
void ember_paint_hit (EmberPainter *self, EmberHit hit);
/* Takes over @text. */
void ember_paint_tip (EmberPainter *self, EmberBox box, char *text);

double ember_painter_measure (EmberPainter *self, const char *text, EmberTextStyle style);

/* Paints one line, centred vertically, and cut at its end if it does not fit. @alignment runs
 * from 0, the left, to 1. Returns: its width. */
double ember_paint_text (EmberPainter *self,
                         EmberBox box,
                         const char *text,
                         EmberTextStyle style,
                         EmberColor color,
                         double alignment);

/* Paints @text over as many lines as it needs. Returns: their height. */
double ember_paint_paragraph (EmberPainter *self,
                              EmberBox box,
                              const char *text,
                              EmberTextStyle style,
                              EmberColor color);

/* Returns: the height that ember_paint_paragraph() would take. */
double
ember_painter_measure_paragraph (EmberPainter *self, double width, const char *text, EmberTextStyle style);

/* Paints the box of a frame with the longest form of its name that fits. With @is_ambiguous, a
 * neighbour has the same method name, so the type is the part to keep. */
void ember_paint_frame (EmberPainter *self,
                        EmberBox box,
                        const EmberSymbol *symbol,
                        gboolean is_dimmed,
                        gboolean is_ambiguous);

typedef struct
{
  EmberColor color;
  const char *badge; /* nullable; it begins with a sign, which is all that a narrow box shows */
} EmberFrameMark;

/* The same, in a colour that does not stand for ownership. */
void ember_paint_changed_frame (EmberPainter *self,
                                EmberBox box,
                                const EmberSymbol *symbol,
                                EmberFrameMark mark,
                                gboolean is_dimmed,
                                gboolean is_ambiguous);
