#pragma once

#include "ember-span-list.h"

/* What things are called, and how to record them. Every view takes its words from here.
 * Functions return translated text; tables hold text that is yet to be translated. */

typedef struct
{
  const char *name;
  EmberUnit unit;
  const char *label;
  const char *description; /* where its numbers come from */
  const char *advice;      /* how to record it; NULL for a metric that only a file defines */
} EmberMetricInfo;

EmberMetricInfo ember_metric_describe (const char *name);

/* Returns: (transfer full): a sentence that says @name is missing, and what to do. */
char *ember_metric_dup_absence (const char *name);

typedef struct
{
  const char *id;     /* for scripts */
  const char *family; /* likewise; the same for all kinds of IO that have no listing of their own */
  const char *label;
  const char *advice;
} EmberSpanKindInfo;

extern const EmberSpanKindInfo ember_span_kinds[EMBER_N_SPAN_KINDS];

/* Returns: (transfer full): a sentence that says why there are no spans of @kind, and what to do. */
char *ember_span_kind_dup_absence (const EmberTrace *trace, EmberSpanKind kind);

/* Returns: (nullable): what is uncertain or wrong about @span. */
const char *ember_span_get_caveat (const EmberSpan *span);

/* Returns: (transfer full): the duration of @span, or what is known of it. */
char *ember_span_dup_duration (const EmberSpan *span);

const char *ember_counters_get_absence (void);
const char *ember_owner_get_label (EmberOwner owner);
const char *ember_state_get_label (EmberState state);
/* Returns: an empty string for EMBER_TRAIT_NONE. */
const char *ember_trait_get_label (EmberTrait trait);

/* Returns: (transfer full): whose code @symbol is, with its namespace and module. */
char *ember_symbol_dup_origin (const EmberSymbol *symbol);

/* Returns: (transfer full): the one thread that @query chooses, or how many it does. */
char *ember_query_dup_threads_label (const EmberTrace *trace, const EmberQuery *query);

/* Returns: (transfer full): the metric and all that narrows it, for a heading or a caption. */
char *ember_query_dup_description (const EmberTrace *trace, const EmberQuery *query);
