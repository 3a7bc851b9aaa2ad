#pragma once

#include "ember-cell.h"

/* A table that asks its owner for what each row in sight holds. */
#define EMBER_TYPE_TABLE (ember_table_get_type ())
G_DECLARE_FINAL_TYPE (EmberTable, ember_table, EMBER, TABLE, AdwBin)

#define EMBER_NO_ROW GTK_INVALID_LIST_POSITION

typedef enum
{
  EMBER_COLUMN_NUMBERS = 1 << 0,
  EMBER_COLUMN_SORTABLE = 1 << 1,
  EMBER_COLUMN_LARGEST_FIRST = 1 << 2,
  EMBER_COLUMN_COSTS = EMBER_COLUMN_NUMBERS | EMBER_COLUMN_SORTABLE | EMBER_COLUMN_LARGEST_FIRST,
} EmberColumnFlags;

/* A NULL title ends the list. */
typedef struct
{
  const char *title; /* to be translated */
  int width;         /* in digits; 0 for a share of what is left */
  EmberColumnFlags flags;
} EmberColumn;

typedef struct
{
  EmberCellContent (*fill) (gpointer owner, guint row, guint column);
  void (*select) (gpointer owner, guint row);
  void (*activate) (gpointer owner, guint row);
  void (*sort) (gpointer owner, guint column, gboolean is_reversed);
  /* Optional. @key is Left, Right or asterisk, or space for a click on the expander. */
  void (*expand) (gpointer owner, guint row, guint key);
} EmberTableOwner;

/* Call once. @functions must be static. */
void
ember_table_set_owner (EmberTable *self, const EmberTableOwner *functions, gpointer owner, const char *label);

/* Empties the table, unless it has those columns already. @columns must be static. @sorted is the
 * column that is marked as sorted, if it can be. */
void ember_table_set_columns (EmberTable *self, const EmberColumn *columns, guint sorted);

/* Call whenever the rows have changed in any way. */
void ember_table_update (EmberTable *self, guint n_rows);

void ember_table_scroll_to (EmberTable *self, guint row);

/* Selects @row and brings it into sight, without telling the owner. */
void ember_table_reveal (EmberTable *self, guint row);

/* Puts @menu above the table's own items in its context menu. */
void ember_table_set_menu (EmberTable *self, GMenuModel *menu);

/* What it shows. The columns are nullable, and a cell is the caller's to free. */
const EmberColumn *ember_table_get_columns (EmberTable *self);
guint ember_table_count_rows (EmberTable *self);
EmberCellContent ember_table_get_cell (EmberTable *self, guint row, guint column);
