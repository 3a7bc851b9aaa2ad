#pragma once

#include "perf-profile.h"

/* The two kinds of line that “perf script” prints, with whichever fields “-F” chose. Parsing cuts the
 * line up, and the results point into it. */

/* "name pid/tid [cpu] time: period event: rest" */
typedef struct
{
  const char *task_name;
  PerfMoment moment;
  guint64 period;    /* or 0 */
  const char *event; /* may be empty */
  char *rest;        /* a frame, a tracepoint's fields, or nothing */
} PerfScriptHeading;

/* "address symbol+offset (module)" */
typedef struct
{
  guint64 address;
  const char *symbol;  /* NULL if it is unknown */
  const char *module;  /* may be empty */
  gboolean is_inlined; /* perf then gives no module */
} PerfScriptFrame;

gboolean perf_script_parse_heading (char *line, PerfScriptHeading *heading);
gboolean perf_script_parse_frame (char *line, PerfScriptFrame *frame);
