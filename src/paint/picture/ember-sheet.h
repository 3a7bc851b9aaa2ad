#pragma once

#include "ember-display-list.h"

/* A table in words, for a picture, for Markdown or for CSV. */

/* It owns its two texts, which are both nullable. */
typedef struct
{
  char *text;
  char *aside;      /* a percentage after a number, or a namespace after a name */
  double bar;       /* from 0 to 1 */
  const char *unit; /* of the amount; NULL if the text is all that there is */
  double amount;
} EmberSheetCell;

typedef struct
{
  guint depth;
  const EmberSymbol *symbol; /* nullable */
  EmberHit hit;              /* what it is about, if it has data; its box is not used */
  int grade;                 /* see ember_change_grade() */
} EmberSheetRow;

typedef struct
{
  char *title;
  gboolean is_number;
} EmberSheetColumn;

typedef struct
{
  GArray *columns; /* of EmberSheetColumn */
  GArray *rows;    /* of EmberSheetRow */
  GArray *cells;   /* of EmberSheetCell, row after row */
  guint n_left_out;
} EmberSheet;

EmberSheet *ember_sheet_new (void);
void ember_sheet_free (EmberSheet *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSheet, ember_sheet_free)

/* Add the columns, and then each row followed by a cell for each column. */
void ember_sheet_add_column (EmberSheet *self, const char *title, gboolean is_number);
void ember_sheet_add_row (EmberSheet *self, EmberSheetRow row);
/* Both take over the texts. */
void ember_sheet_add_cell (EmberSheet *self, EmberSheetCell cell);
void ember_sheet_add_text (EmberSheet *self, char *text);

static inline const EmberSheetColumn *
ember_sheet_column (const EmberSheet *self, guint column)
{
  return &g_array_index (self->columns, EmberSheetColumn, column);
}

static inline const EmberSheetRow *
ember_sheet_row (const EmberSheet *self, guint row)
{
  return &g_array_index (self->rows, EmberSheetRow, row);
}

/* Its texts are never NULL. */
static inline const EmberSheetCell *
ember_sheet_cell (const EmberSheet *self, guint row, guint column)
{
  return &g_array_index (self->cells, EmberSheetCell, (gsize) row * self->columns->len + column);
}

/* Returns: (transfer full) (nullable): such as "and 12 more rows". */
char *ember_sheet_dup_remainder (const EmberSheet *self);
