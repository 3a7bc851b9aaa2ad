#pragma once

#include "ember-document.h"

/* Adds the actions that change the selection of @document, which must have loaded and must
 * outlive them. Their states follow the selection. */
void ember_add_selection_actions (GActionMap *map, EmberDocument *document);
