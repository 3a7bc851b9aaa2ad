#pragma once

#include <adwaita.h>

#include "ember-profile.h"

typedef enum
{
  EMBER_EXPANDER_NONE,
  EMBER_EXPANDER_LEAF,
  EMBER_EXPANDER_COLLAPSED,
  EMBER_EXPANDER_EXPANDED
} EmberExpander;

/* All zeros is an empty cell. It owns its two texts. */
typedef struct
{
  char *text;
  char *note; /* fainter: after a name, or the percentage after a number */
  gboolean is_number;
  gboolean is_bold;
  double bar; /* from 0 to 1, behind the text */

  gboolean is_faint;

  /* A swatch has the colour of the one or the other. Both are nullable, and must outlive the cell. */
  const EmberSymbol *symbol;
  const EmberSpan *span;

  EmberExpander expander;
  guint depth;
  guint deepest; /* in its tree; indentation narrows so that this depth still leaves room for a name */
  /* The number for CSV, where the text has a unit or separators. Without a unit there is none. */
  const char *unit;
  double amount;
} EmberCellContent;

/* Returns: @content, with @value as its amount. */
EmberCellContent ember_cell_content_with_amount (EmberCellContent content, EmberUnit unit, double value);

EmberCellContent ember_cell_content_of_symbol (const EmberSymbol *symbol);
/* Its value, and its share of the selection as a percentage and a bar. */
EmberCellContent ember_cell_content_of_cost (const EmberProfile *profile, gint64 weight);

/* One line of a table or a list. It draws all of its parts itself: a drag refills hundreds of
 * cells on every frame, which boxes of labels would have to measure and lay out anew. */
#define EMBER_TYPE_CELL (ember_cell_get_type ())
G_DECLARE_FINAL_TYPE (EmberCell, ember_cell, EMBER, CELL, GtkWidget)

/* Both take over @content. */
GtkWidget *ember_cell_new (EmberCellContent content);
void ember_cell_set_content (EmberCell *self, EmberCellContent content);

gboolean ember_cell_is_expander_at (EmberCell *self, double x);
