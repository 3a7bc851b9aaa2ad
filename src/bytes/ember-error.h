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
} EmberError;

GQuark ember_error_quark (void);
