#pragma once

#include "picture/ember-picture-options.h"
#include "picture/ember-scene.h"

/* What a reader must know who does not have the trace. All of it blocks. */
typedef struct
{
  char *selection;     /* file, metric, range, filters and total */
  char *baseline;      /* nullable */
  char *source;        /* where the numbers come from; nullable */
  GPtrArray *warnings; /* sentences */
} EmberCaption;

/* Call after the analyses that @view needs have succeeded. */
EmberCaption ember_caption_new (EmberScene *scene, EmberPictureView view);
void ember_caption_clear (EmberCaption *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberCaption, ember_caption_clear)
