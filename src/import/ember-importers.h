#pragma once

#include "ember-import.h"

extern const EmberImporter container_importer;
extern const EmberImporter nettrace_importer;

/* NULL ends the list. */
extern const EmberImporter *const ember_importers[];
