#pragma once

#include "ember-hot-spots.h"
#include "ember-outline.h"

/* Builds a trace from a picture, through the real writer and loader.
 *
 * A line is a stack, root first, and then its weight: milliseconds, bytes or a count. A frame is
 * [Module!]Type.Method[(parameters)], "?" for one without a name, or "..." for the lost end of a
 * cut stack. The program's module is Shop. These words may stand anywhere before the weight:
 *
 *   as=KIND    wall (the default), alloc or exceptions for a sample; pause, gc, lock, wait,
 *              request, http or query for a span
 *   thread=N   1 by default
 *   at=MS      when it begins; by default, where the thread's last wall sample ended
 *   name=, group=, request=, generation=, is=failed|unfinished   of a span
 *   type=, is=large                                              of an allocation or exception
 *
 * Returns: (transfer full) */
EmberTrace *ember_test_trace (const char *picture);

/* The same, weighed for @query. Returns: (transfer full) */
EmberProfile *ember_test_profile (const char *picture, EmberQuery query);

#define MS(milliseconds) ((gint64) (milliseconds) *EMBER_MILLISECOND)
#define QUERY(...) ((EmberQuery){ .range = EMBER_WHOLE_RANGE, __VA_ARGS__ })

/* The symbol must exist. */
guint32 ember_test_symbol (const EmberProfile *profile, const char *name);

/* A line is "NAME total N self N", in the picture's units. In a tree it is indented by two spaces
 * a level. Other runs of spaces count as one. */
void ember_assert_tree (EmberProfile *profile, const char *expected);
void ember_assert_inverted_tree (EmberProfile *profile, const char *expected);
void ember_assert_rows (const EmberProfile *profile, const GArray *hot_spots, const char *expected);
void ember_assert_flat_list (const EmberProfile *profile, const char *expected);
