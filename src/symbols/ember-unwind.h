#pragma once

#include "ember-architecture.h"

struct Dwarf_CFI_s;

/* From a frame's registers to its caller's, with only a copy of the top of the stack to read.
 *
 * libdw finds and decodes the rules. They are kept and applied here, since a profile comes back to
 * the same addresses a million times, and libdw's unwinder would decode them anew each time. */
typedef struct _EmberUnwindRule EmberUnwindRule;

typedef struct
{
  const EmberArchitecture *architecture;
  EmberRegisters registers;
  guint64 stack_start;
  EmberReader stack;
  gboolean is_at_call; /* the pc is a return address, not where the thread was interrupted */
} EmberUnwinder;

typedef enum
{
  EMBER_UNWIND_STEPPED,
  EMBER_UNWIND_AT_ROOT,
  EMBER_UNWIND_RAN_OUT, /* of the copy */
  EMBER_UNWIND_LOST,
} EmberUnwindResult;

/* @table is nullable. Returns: (transfer full) (nullable) */
EmberUnwindRule *
ember_unwind_rule_new (struct Dwarf_CFI_s *table, guint64 address, const EmberArchitecture *architecture);
void ember_unwind_rule_free (EmberUnwindRule *self);

/* These leave @self as it was unless they step. */
EmberUnwindResult ember_unwinder_follow_rule (EmberUnwinder *self, const EmberUnwindRule *rule);
EmberUnwindResult ember_unwinder_follow_frame_pointer (EmberUnwinder *self);

/* For an innermost frame without rules: steps if the stack looks as though it had set up no frame. */
gboolean ember_unwinder_assume_no_frame (EmberUnwinder *self);

/* Returns: how many links from this frame's frame pointer to @frame_pointer, or -1 if the chain is
 * not seen to get there. */
int ember_unwinder_count_links (const EmberUnwinder *self, guint64 frame_pointer);
