#pragma once

#include "ember-cell.h"

/* The short lists of Summary and Details. They are refilled on every step of a drag, and while
 * one of their rows has the keyboard, so rows are used again and not made anew. */
typedef struct
{
  GtkListBox *list;
  int n_rows;
} EmberRows;

/* Adds a row with a name, and a cost unless that is empty. Takes over both.
 * @action is nullable, and takes @target as a 32-bit number. */
void ember_rows_add (EmberRows *self,
                     EmberCellContent name,
                     EmberCellContent cost,
                     const char *action,
                     guint32 target);

/* Adds a row that gives the focus to @symbol. */
void ember_rows_add_symbol (EmberRows *self, const EmberSymbol *symbol, guint32 id, EmberCellContent cost);

/* Removes the rows that were not used, and hides the list's parent if none was. */
void ember_rows_finish (EmberRows *self);

/* Empties a grid of names and values, or adds a line to it. */
void ember_grid_clear (GtkGrid *grid);
void ember_grid_add (GtkGrid *grid, const char *name, const char *value);
