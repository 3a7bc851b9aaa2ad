#pragma once

#include "ember-pane.h"

/* Adds the actions that filter, group and correct ownership to those of the tab that @pane is in. */
void ember_add_filter_actions (EmberPane *pane);

/* Returns: (transfer full): the menu of what can be done with the method that has the focus. */
GMenuModel *ember_frame_menu_new (void);
