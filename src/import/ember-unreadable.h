#pragma once

#include "ember-source.h"

/* For a file that no importer recognises, and that has not been read from.
 * Returns: (nullable): what it is and how to get one that opens, if it is a format that we know. */
const char *ember_explain_unreadable (EmberSource *source);
