#pragma once

#include "ember-painter.h"

/* What the user draws on a picture by hand. Unlike notes, marks belong to its pixels. */

typedef enum
{
  EMBER_MARK_ARROW,
  EMBER_MARK_BOX,
  EMBER_MARK_TEXT,
  EMBER_MARK_REDACTION,
} EmberMarkKind;

typedef struct
{
  EmberMarkKind kind;
  EmberVertex from;
  EmberVertex to;
  char *text; /* of a text, which begins at `from` */
} EmberMark;

/* Lists are GArrays that own their texts. @marks is nullable. Returns: (transfer full) */
GArray *ember_marks_copy (const GArray *marks);

/* Paints over a picture that is @width wide. A redaction also takes the words and tooltips that it
 * covers out of the list, so that no file holds them. */
void ember_paint_mark (EmberPainter *painter, const EmberMark *mark, double width);
