#pragma once

#include "picture/ember-picture-options.h"
#include "picture/ember-scene.h"

typedef enum
{
  EMBER_LEGEND_OWNERS = 1 << 0,
  EMBER_LEGEND_CHANGES = 1 << 1,
} EmberLegends;

/* The data of a picture, painted from the top down. */
typedef struct
{
  EmberScene *scene;
  const EmberPictureOptions *options;
  EmberPainter *painter;
  GCancellable *cancellable;
  EmberBox box;     /* the room that is left */
  EmberBox *places; /* of each note: see ember_note_locate() */

  /* What the caption has to explain. */
  EmberLegends legends;
  GString *remarks;
} EmberPictureParts;

/* Paints the view, and the timeline and the top rows if they are asked for. */
gboolean ember_paint_picture_parts (EmberPictureParts *self, GError **error);

/* Adds a sentence to the caption. */
G_GNUC_PRINTF (2, 3) void ember_picture_parts_remark (EmberPictureParts *self, const char *format, ...);
