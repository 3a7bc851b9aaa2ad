#pragma once

#include "ember-glossary.h"

/* The `run` of an EmberWork whose request is an EmberProfile, and whose result is its glossary. */
static inline gpointer
ember_glossary_run (gpointer profile, GCancellable *cancellable, GError **error)
{
  return ember_glossary_new (profile);
}
