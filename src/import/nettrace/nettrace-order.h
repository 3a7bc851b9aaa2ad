#pragma once

#include "nettrace-tracker.h"

/* Puts events into time order. The file has them in order only for each thread that wrote them,
 * but none crosses a sequence point, so memory holds no more than lies between two of those. */
typedef struct _NettraceOrder NettraceOrder;

typedef void (*NettraceOrderFunc) (NettraceEvent *event, gpointer user_data);

NettraceOrder *nettrace_order_new (void);

/* Keeps @block, into which the events that follow point, until they have been passed on. */
void nettrace_order_hold (NettraceOrder *self, GBytes *block);
void nettrace_order_add (NettraceOrder *self, const NettraceEvent *event);

/* Returns: whether so much is held that it must be flushed without waiting for a sequence point. */
gboolean nettrace_order_is_full (const NettraceOrder *self);

/* Passes on all events, earliest first; ties stay in file order. */
void nettrace_order_flush (NettraceOrder *self, NettraceOrderFunc func, gpointer user_data);

void nettrace_order_free (NettraceOrder *self);
