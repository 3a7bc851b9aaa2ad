#pragma once

#include "nettrace-pairs.h"

/* The topic under which incoming requests are open among the pairs. */
#define NETTRACE_REQUEST_TOPIC "request"

/* Records the HTTP status with which @operation was answered. */
void nettrace_operation_set_status (NettraceOperation *operation, const char *status);
