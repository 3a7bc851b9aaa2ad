#pragma once

#include "nettrace-tracker.h"

/* It must finish after the trackers that name the process. */
extern const NettraceTracker nettrace_heap_tracker;
