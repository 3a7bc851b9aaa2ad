#pragma once

#include "picture/ember-picture-options.h"
#include "picture/ember-scene.h"

/* A scene as Markdown. These are for ember-exhibit.h, which says what they do. */

GBytes *ember_report_describe_view (EmberScene *scene,
                                    const EmberPictureOptions *options,
                                    GCancellable *cancellable,
                                    GError **error);
gboolean ember_report_write (EmberScene *scene,
                             const EmberPictureOptions *options,
                             GFile *destination,
                             GCancellable *cancellable,
                             GError **error);
