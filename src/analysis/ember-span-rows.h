#pragma once

#include "ember-trace.h"

/* The spans of one kind, dealt into rows so that they overlap only in the last row of the limit. */
typedef struct _EmberSpanRow EmberSpanRow;

#define EMBER_SPAN_ROW_LIMIT 6

/* @filter is nullable. Returns: (transfer full): the rows, which @trace must outlive. */
GPtrArray *ember_span_rows_new (const EmberTrace *trace, EmberSpanKind kind, EmberFilter *filter);

/* Gives the number of spans of @row that start in @range.
 * Returns: (nullable): of those that reach into @range, the one that ends last. */
const EmberSpan *ember_span_row_look_up (const EmberSpanRow *row, EmberRange range, guint *n_starting);

gboolean ember_span_row_contains (const EmberSpanRow *row, const EmberSpan *span);
