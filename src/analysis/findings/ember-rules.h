#pragma once

#include "findings/ember-inquiry.h"
#include "findings/ember-time-split.h"

/* Each rule is one file, with its thresholds at the top. Their reasons are in help/reference/findings.md. */
typedef void (*EmberRule) (EmberInquiry *inquiry);

/* Less time than this is a handful of samples, and proves nothing. */
#define EMBER_LEAST_TIME (30 * EMBER_MILLISECOND)

void ember_rule_allocation (EmberInquiry *inquiry);
void ember_rule_blocking_io (EmberInquiry *inquiry);
void ember_rule_capture (EmberInquiry *inquiry);
void ember_rule_counters (EmberInquiry *inquiry);
void ember_rule_exceptions (EmberInquiry *inquiry);
void ember_rule_gc_pause (EmberInquiry *inquiry);
void ember_rule_heap_growth (EmberInquiry *inquiry);
void ember_rule_hot_method (EmberInquiry *inquiry);
void ember_rule_lock (EmberInquiry *inquiry);
void ember_rule_n_plus_one (EmberInquiry *inquiry);
void ember_rule_slow_dependency (EmberInquiry *inquiry);
void ember_rule_starvation (EmberInquiry *inquiry);
void ember_rule_thread_stall (EmberInquiry *inquiry);
void ember_rule_warm_up (EmberInquiry *inquiry);

/* Returns: whether most of @method's running is work that has a remedy of its own, such as building
 * a regex. What that work allocates or compiles is then a symptom, and not the cause. */
gboolean ember_inquiry_has_known_cause (const EmberInquiry *self, guint32 method);

/* Returns: the metric that shows running, in this trace. */
const char *ember_inquiry_get_running_metric (const EmberInquiry *self);

/* Returns: (transfer container): the compilations that a thread of the program had to wait for. */
GPtrArray *ember_inquiry_list_foreground_jit (const EmberInquiry *self);

/* Returns: the least duration of the requests that count as the slowest. */
static inline gint64
ember_inquiry_get_slow_limit (const EmberInquiry *self)
{
  return self->request_statistics.p95;
}

void ember_inquiry_split_time (const EmberInquiry *inquiry,
                               EmberTimeSplit *whole,
                               EmberTimeSplit *typical,
                               EmberTimeSplit *slowest);
