#include "ember-span-names.h"

const char *const ember_span_kind_names[EMBER_N_SPAN_KINDS] = {
  [EMBER_SPAN_GC_PAUSE] = "gc",
  [EMBER_SPAN_GC_BLOCKING] = "gc-blocking",
  [EMBER_SPAN_GC_BACKGROUND] = "gc-background",
  [EMBER_SPAN_LOCK] = "lock",
  [EMBER_SPAN_WAIT] = "wait",
  [EMBER_SPAN_REQUEST] = "request",
  [EMBER_SPAN_HTTP] = "http",
  [EMBER_SPAN_CONNECT] = "connect",
  [EMBER_SPAN_QUERY] = "query",
  [EMBER_SPAN_FILE] = "file",
  [EMBER_SPAN_EXCEPTION] = "exception",
  [EMBER_SPAN_POOL] = "pool",
  [EMBER_SPAN_JIT] = "jit",
  [EMBER_SPAN_ACTIVITY] = "activity",
  [EMBER_SPAN_SOCKET] = "socket",
};

const EmberSpanFlagName ember_span_flag_names[] = {
  { "unfinished", EMBER_SPAN_UNFINISHED }, { "failed", EMBER_SPAN_FAILED },
  { "guessed", EMBER_SPAN_GUESSED },       { "inferred", EMBER_SPAN_INFERRED },
  { "has_status", EMBER_SPAN_HAS_STATUS }, { "untimed", EMBER_SPAN_UNTIMED },
  { "sampled", EMBER_SPAN_SAMPLED },       { NULL },
};
