#pragma once

#include "findings/ember-inquiry.h"

/* Finds the method whose loop makes @calls, which are repeats within one request, in time order.
 * @lead is the call of another shape that came before them, and is nullable.
 * Returns: that method where the stacks show it, or else the one that makes the call, or 0. */
guint32 ember_inquiry_find_loop (const EmberInquiry *self,
                                 const EmberSpan *const *calls,
                                 guint n_calls,
                                 const EmberSpan *lead);
