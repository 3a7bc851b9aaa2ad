#pragma once

#include "ember-code-map.h"
#include "ember-index-writer.h"
#include "ember-reader.h"
#include "nettrace-spaces.h"

/* Turns the file's stacks, which are lists of addresses, into the index's. */
typedef struct _NettraceStacks NettraceStacks;

/* An address, and a time at which it held the code that it holds for all users of the frame. */
typedef struct
{
  guint64 address;
  gint64 time;
  guint space;
  gboolean is_cut_marker;
} NettraceFrame;

/* @writer and @code must outlive the result. */
NettraceStacks *nettrace_stacks_new (EmberIndexWriter *writer, const EmberCodeMap *code, guint pointer_size);
/* Says that the kernel walked the stacks, which the runtime's limit on depth does not bind. */
void nettrace_stacks_set_native (NettraceStacks *self);
gboolean nettrace_stacks_are_native (const NettraceStacks *self);

/* Returns: whether @block was sound. */
gboolean nettrace_stacks_add_block (NettraceStacks *self, GBytes *block);
/* The file's stack ids begin again after each sequence point. */
void nettrace_stacks_forget (NettraceStacks *self);

/* Call in time order. Returns: the index's id for the file's @stack_id, or 0. */
guint32 nettrace_stacks_resolve (NettraceStacks *self, guint32 stack_id, guint space, gint64 time);
/* From @time on, any address of @space may hold other code. */
void nettrace_stacks_expire (NettraceStacks *self, guint space, gint64 time);

/* Returns: (transfer none): a NettraceFrame for each of the index's frame ids. */
const GArray *nettrace_stacks_get_frames (const NettraceStacks *self);

void nettrace_stacks_free (NettraceStacks *self);
