#pragma once

#include <glib.h>

#define EMBER_ERROR (ember_error_quark ())

typedef enum
{
  EMBER_ERROR_UNKNOWN_FORMAT, /* not a trace at all */
  EMBER_ERROR_UNSUPPORTED,    /* a trace, in a version that we do not read */
  EMBER_ERROR_TRUNCATED,
  EMBER_ERROR_DAMAGED,
  EMBER_ERROR_INDEX, /* our own storage failed, not the user's file */
  EMBER_ERROR_USAGE,
  EMBER_ERROR_LIMIT, /* past a stated limit */
} EmberError;

GQuark ember_error_quark (void);

/* Returns: whether what came before @error in a file is still worth showing, with a warning. */
static inline gboolean
ember_error_is_flaw (const GError *error)
{
  return error->domain == EMBER_ERROR && error->code != EMBER_ERROR_LIMIT;
}
