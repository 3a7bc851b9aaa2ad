#pragma once

#include "ember-call-list.h"
#include "ember-table.h"

/* The columns of the Calls page, and what their cells hold. */

/* With @list NULL, they are those of a tree of @profile. */
void ember_table_set_call_columns (EmberTable *table,
                                   const EmberProfile *profile,
                                   const EmberCallList *list,
                                   EmberRowOrder order);

/* Returns: @order, by that column of @profile's table. */
EmberRowOrder ember_row_order_by_column (EmberRowOrder order,
                                         const EmberProfile *profile,
                                         guint column,
                                         gboolean is_reversed);

EmberCellContent ember_call_list_fill (const EmberCallList *list, guint row, guint column);
EmberCellContent ember_call_rows_fill (const EmberCallRows *tree, guint row, guint column);
