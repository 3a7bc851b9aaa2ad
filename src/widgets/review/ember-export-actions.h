#pragma once

#include "ember-pane.h"

/* Adds to a tab the actions of the Export menu: "picture", "copy-picture", and "export" with "report",
 * "ember", "nettrace" or the name of another profiler's format. */
void ember_add_export_actions (EmberPane *view);

/* Returns: (transfer full): the name of the tab's file, with @suffix in place of its own. */
char *ember_pane_suggest_name (gpointer pane, const char *suffix);
