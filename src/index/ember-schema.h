#pragma once

#include "ember-model.h"

/* Raise this with any change to the tables, the chunks, ember-model.h or what an importer
 * makes of a file. Cached indexes of another version are then rebuilt. */
#define EMBER_SCHEMA_VERSION 3

extern const char ember_schema_tables[];

/* Where each row of the table `fact` lives in EmberFacts. A NULL key ends the list. */
typedef struct
{
  const char *key;
  gboolean is_text;
  glong offset;
} EmberFactColumn;

extern const EmberFactColumn ember_fact_columns[];
