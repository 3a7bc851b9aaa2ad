#pragma once

#include "ember-trace.h"
#include "sql/ember-statement.h"

/* A trace as SQL sees it. The names of views and columns are promises: see help/reference/sql.md. */
extern const EmberSqlView *const ember_views[];

/* The views hold the whole trace. @query decides `samples.selected_weight`, and whether stacks are raw.
 * Otherwise as ember_statement_new(). */
EmberStatement *ember_trace_prepare_sql (EmberTrace *trace,
                                         const EmberQuery *query,
                                         const char *sql,
                                         GCancellable *cancellable,
                                         GError **error);
