#pragma once

#include "ember-trace.h"

typedef enum
{
  EMBER_VIEW_FLAME,
  EMBER_VIEW_TREE,
  EMBER_VIEW_TIMELINE
} EmberPictureView;

typedef enum
{
  EMBER_PICTURE_PNG,
  EMBER_PICTURE_SVG,
  EMBER_PICTURE_PDF
} EmberPictureFormat;

#define EMBER_PICTURE_SIDE_LIMIT 16000

typedef struct
{
  EmberPictureView view;
  EmberPictureFormat format;
  const char *title;
  int width;
  int height; /* 0 for as much as the view needs */
  double scale;
  gboolean is_dark;
  gboolean is_inverted;
} EmberPictureOptions;

/* Draws a view with a heading, a legend and the trace's warnings, so that it can be read on its
 * own. It needs no display. Blocks; call from any thread.
 * Returns: (transfer full): the file's content, or NULL with @error set. */
GBytes *ember_picture_render (EmberTrace *trace,
                              const EmberQuery *query,
                              const EmberPictureOptions *options,
                              GError **error);
