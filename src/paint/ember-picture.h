#pragma once

#include "picture/ember-picture-options.h"
#include "picture/ember-scene.h"

/* Draws a view with a title, callouts, a legend and a caption, so that it can be read on its own.
 * It needs no display. Blocks; call from any thread.
 * Returns: (transfer full): the file's content, or NULL with @error set. */
GBytes *ember_picture_render (EmberScene *scene,
                              const EmberPictureOptions *options,
                              GCancellable *cancellable,
                              GError **error);

/* Returns: (transfer full): a painter with the font and the colours of pictures, for this thread. */
EmberPainter *ember_picture_painter_new (gboolean is_dark);
