#pragma once

#include <glib.h>

/* Returns: (transfer full): @fields (see ember-fields.h) as a JSON object. */
char *ember_fields_to_json (const char *fields);
