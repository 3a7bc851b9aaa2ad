#include "ember-importers.h"

/* The first match wins, so formats without a magic number come last. */
const EmberImporter *const ember_importers[] = {
  &nettrace_importer,
  &container_importer,
  NULL,
};
