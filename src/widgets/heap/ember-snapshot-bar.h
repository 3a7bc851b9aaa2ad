#pragma once

#include "ember-heap-pane.h"

/* Says which snapshots are shown, their totals and their flaws, and lets the user choose others. */
#define EMBER_TYPE_SNAPSHOT_BAR (ember_snapshot_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberSnapshotBar, ember_snapshot_bar, EMBER, SNAPSHOT_BAR, EmberHeapPane)
