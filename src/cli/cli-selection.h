#pragma once

#include "ember-trace.h"

/* The flags that make the same selection as the window holds. */
typedef struct
{
  char *metric;
  char *from;
  char *to;
  GStrv threads;
  GStrv filters;
  char *filter_set;
  char *object_type;
  gboolean is_mine;
  gboolean folds_foreign;
  gboolean is_raw;
  gboolean collapses_recursion;

  /*< private >*/
  EmberRange range;
} CliSelection;

GOptionGroup *cli_selection_options_new (CliSelection *self);

/* Checks what can be checked without the trace. */
gboolean cli_selection_check (CliSelection *self, GError **error);
gboolean cli_selection_make_query (const CliSelection *self,
                                   const EmberTrace *trace,
                                   EmberQuery *query,
                                   GError **error);
void cli_selection_clear (CliSelection *self);
