#pragma once

#include <glib.h>

#define EMBER_CAPTURE_ERROR (ember_capture_error_quark ())

/* Each message says what happened, and what to do about it. */
typedef enum
{
  EMBER_CAPTURE_ERROR_EXITED,
  EMBER_CAPTURE_ERROR_UNATTACHABLE, /* another user's, not .NET, or without a socket */
  EMBER_CAPTURE_ERROR_NOT_ANSWERING,
  EMBER_CAPTURE_ERROR_REFUSED, /* by the runtime, or by the kernel */
  EMBER_CAPTURE_ERROR_PROTOCOL,
  EMBER_CAPTURE_ERROR_NOTHING, /* it ended before anything was recorded */
  EMBER_CAPTURE_ERROR_INCOMPLETE,
} EmberCaptureError;

GQuark ember_capture_error_quark (void);
