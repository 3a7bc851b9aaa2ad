#pragma once

#include "ember-display-list.h"

/* cairo's own SVG turns text into outlines, which cannot be searched or copied.
 * Returns: (transfer full): a whole document. */
GBytes *ember_display_list_to_svg (const EmberDisplayList *self, int width, int height, double scale);
