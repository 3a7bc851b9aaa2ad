#include "picture/ember-sheet-layout.h"

#include <math.h>

#define INDENT 10
#define SWATCH 10
#define PADDING 7
#define ROOM_FOR_PIN 24

typedef struct
{
  double x;
  double width;
  double aside_width; /* in a column of numbers, where percentages stand beneath each other */
} Column;

typedef struct
{
  EmberPainter *painter;
  const EmberSheet *sheet;
  Column *columns;
  double indent;
} Layout;

static Column
measure_column (const Layout *self, guint position)
{
  const EmberSheetColumn *column = ember_sheet_column (self->sheet, position);
  double text_width = 0;
  double aside_width = 0;

  for (guint row = 0; row < self->sheet->rows->len; row++)
    {
      const EmberSheetCell *cell = ember_sheet_cell (self->sheet, row, position);

      text_width =
          MAX (text_width, ember_painter_measure (self->painter, cell->text,
                                                  position == 0 ? EMBER_TEXT_BOLD : EMBER_TEXT_NORMAL));
      if (cell->aside[0] != '\0' && column->is_number)
        aside_width = MAX (aside_width,
                           ember_painter_measure (self->painter, cell->aside, EMBER_TEXT_NORMAL) + PADDING);
    }
  return (Column){ .width = MAX (text_width + aside_width,
                                 ember_painter_measure (self->painter, column->title, EMBER_TEXT_BOLD)) +
                            2 * PADDING + (position == 0 ? SWATCH + ROOM_FOR_PIN : 0),
                   .aside_width = aside_width };
}

/* Numbers are never cut. Words share what they leave, and the last of the words has any that is spare. */
static void
place_columns (Layout *self, EmberBox box)
{
  guint n_columns = self->sheet->columns->len;
  double room = box.width;
  double wanted = 0;
  guint last_words = 0;
  guint depth = 1;

  for (guint i = 0; i < n_columns; i++)
    {
      self->columns[i] = measure_column (self, i);
      if (ember_sheet_column (self->sheet, i)->is_number)
        {
          room -= self->columns[i].width;
          continue;
        }
      self->columns[i].width = MIN (self->columns[i].width, box.width * 0.7);
      wanted += self->columns[i].width;
      last_words = i;
    }
  for (guint i = 0; i < n_columns; i++)
    {
      Column *column = &self->columns[i];

      column->x = i > 0 ? column[-1].x + column[-1].width : box.x;
      if (wanted > room && !ember_sheet_column (self->sheet, i)->is_number)
        column->width = floor (column->width * MAX (room, 0) / wanted);
      else if (i == last_words)
        column->width += room - wanted;
    }

  /* Deep trees get a finer indentation, so that names keep half of their column. */
  for (guint row = 0; row < self->sheet->rows->len; row++)
    depth = MAX (depth, ember_sheet_row (self->sheet, row)->depth);
  self->indent = MIN (self->columns[0].width / 2 / depth, INDENT);
}

static EmberBox
box_of (const Layout *self, EmberBox row, guint column)
{
  return (EmberBox){ self->columns[column].x + (column > 0 ? PADDING : 0), row.y,
                     self->columns[column].width - (column > 0 ? 2 : 1) * PADDING, row.height };
}

static void
paint_number (const Layout *self, EmberBox box, const EmberSheetCell *cell, double aside_width)
{
  EmberPainter *painter = self->painter;
  EmberBox bar = ember_box_inset (box, -3, 2);

  bar.width *= CLAMP (cell->bar, 0, 1);
  ember_paint_fill (painter, bar, ember_color_fade (painter->theme.accent, 0.2));
  ember_paint_text (painter, box, cell->aside, EMBER_TEXT_NORMAL, painter->theme.faint_text, 1);
  box.width -= aside_width;
  ember_paint_text (painter, box, cell->text, EMBER_TEXT_NORMAL, painter->theme.text, 1);
}

static void
paint_words (const Layout *self, EmberBox box, const EmberSheetCell *cell, EmberTextStyle style)
{
  EmberPainter *painter = self->painter;
  double used = ember_paint_text (painter, box, cell->text, style, painter->theme.text, 0) + PADDING;

  box.x += used;
  box.width -= used;
  if (ember_painter_measure (painter, cell->aside, EMBER_TEXT_SMALL) <= box.width)
    ember_paint_text (painter, box, cell->aside, EMBER_TEXT_SMALL, painter->theme.faint_text, 0);
}

static void
paint_name (const Layout *self, EmberBox box, const EmberSheetRow *row, const EmberSheetCell *cell)
{
  const EmberTheme *theme = &self->painter->theme;
  gboolean is_span = row->hit.kind == EMBER_HIT_SPAN;
  double start = floor (self->indent * row->depth) + (row->hit.data != NULL ? 3 : 0);

  if (row->symbol != NULL || is_span)
    {
      ember_paint_fill (
          self->painter,
          (EmberBox){ box.x + start, box.y + floor ((box.height - SWATCH) / 2), SWATCH, SWATCH },
          is_span ? ember_theme_color_of_span (theme, row->hit.data)
                  : ember_theme_color_of_symbol (theme, row->symbol));
      start += SWATCH + 5;
    }
  box.x += start;
  box.width -= start + (row->hit.data != NULL ? ROOM_FOR_PIN - PADDING : 0);
  paint_words (self, box, cell,
               row->symbol != NULL && row->symbol->owner == EMBER_OWNER_MINE ? EMBER_TEXT_BOLD
                                                                             : EMBER_TEXT_NORMAL);
}

static void
paint_row (const Layout *self, EmberBox box, guint position)
{
  const EmberSheetRow *row = ember_sheet_row (self->sheet, position);

  if (row->grade != 0)
    ember_paint_fill (self->painter, (EmberBox){ box.x, box.y, box.width, box.height - 1 },
                      ember_color_fade (self->painter->theme.changes[row->grade + 2], 0.45));
  paint_name (self, box_of (self, box, 0), row, ember_sheet_cell (self->sheet, position, 0));
  for (guint i = 1; i < self->sheet->columns->len; i++)
    if (ember_sheet_column (self->sheet, i)->is_number)
      paint_number (self, box_of (self, box, i), ember_sheet_cell (self->sheet, position, i),
                    self->columns[i].aside_width);
    else
      paint_words (self, box_of (self, box, i), ember_sheet_cell (self->sheet, position, i),
                   EMBER_TEXT_NORMAL);
  ember_paint_hit (self->painter,
                   (EmberHit){ box, row->hit.data != NULL ? row->hit.kind : EMBER_HIT_TRACK_LABEL,
                               row->hit.id, row->hit.data });
}

double
ember_paint_sheet (EmberPainter *painter, EmberBox box, const EmberSheet *sheet)
{
  g_autofree Column *columns = g_new0 (Column, sheet->columns->len);
  g_autofree char *remainder = ember_sheet_dup_remainder (sheet);
  Layout layout = { painter, sheet, columns };
  EmberBox row = { box.x, box.y, box.width, painter->row_height + 2 };

  place_columns (&layout, box);
  for (guint i = 0; i < sheet->columns->len; i++)
    ember_paint_text (painter, box_of (&layout, row, i), ember_sheet_column (sheet, i)->title,
                      EMBER_TEXT_BOLD, painter->theme.faint_text, ember_sheet_column (sheet, i)->is_number);
  ember_paint_fill (painter, (EmberBox){ row.x, row.y + row.height - 1, row.width, 1 }, painter->theme.rule);
  for (guint i = 0; i < sheet->rows->len; i++)
    {
      row.y += row.height;
      paint_row (&layout, row, i);
    }
  if (remainder != NULL)
    {
      row.y += row.height;
      ember_paint_text (painter, row, remainder, EMBER_TEXT_SMALL, painter->theme.faint_text, 0);
    }
  return row.y + row.height - box.y;
}
