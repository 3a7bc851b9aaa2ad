#pragma once

#include <gio/gio.h>

#include "ember-trace.h"

/* The selection in the formats of other profilers. See help/reference/interchange.md. */
typedef enum
{
  EMBER_EXPORT_SPEEDSCOPE,
  EMBER_EXPORT_COLLAPSED,
  EMBER_EXPORT_PPROF,
  EMBER_EXPORT_CHROME,
  EMBER_N_EXPORT_FORMATS,
} EmberExportFormat;

/* In the order of the enumeration. */
#define EMBER_EXPORT_FORMAT_NAMES "speedscope", "collapsed", "pprof", "chrome"

typedef struct
{
  EmberExportFormat format;
  gboolean redacts;
} EmberExportOptions;

/* Returns: such as ".speedscope.json". */
const char *ember_export_format_get_suffix (EmberExportFormat format);

/* It does not block. Fails with EMBER_ERROR_USAGE if @format cannot hold what @query selects. */
gboolean ember_export_check (const EmberTrace *trace,
                             const EmberQuery *query,
                             EmberExportFormat format,
                             GError **error);

/* Replaces @destination once the new file is whole; a pipe or a device is written to as it is.
 * Blocks; call from any thread. */
gboolean ember_export (EmberTrace *trace,
                       const EmberQuery *query,
                       EmberExportOptions options,
                       GFile *destination,
                       GCancellable *cancellable,
                       GError **error);
