#pragma once

#include "ember-profile.h"

#define EMBER_RETAINED_METRIC "retained"

/* The dominator tree, merged by type, as a profile whose frames are types and whose metric is
 * EMBER_RETAINED_METRIC. Whatever draws a call tree can then draw it. It keeps nothing of @heap.
 * Blocks; call from any thread. Returns: (transfer full): the profile, or NULL with @error set. */
EmberProfile *ember_dominator_profile_new (const EmberHeap *heap, GError **error);
