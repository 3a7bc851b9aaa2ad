#pragma once

#include "sampler-file.h"

/* What /proc says of a thread that is blocked. Texts are empty where it does not say: the system
 * call is kept from those who may not trace the process. */
typedef struct
{
  const char *call; /* with the kind of wait for a futex: futex-mutex or futex-condition */
  char channel[64]; /* where in the kernel it sleeps */
  char target[512]; /* the file of its descriptor, or the address of its futex */
  gboolean is_uninterruptible;
  guint64 sp;
  guint64 pc;
} SamplerWait;

/* Returns: whether the thread is blocked. */
gboolean sampler_wait_read (SamplerWait *self, GPid pid, GPid tid);

/* Fills @stack, which has room for SAMPLER_WAIT_STACK_SIZE bytes. Returns: how many it got. */
gsize sampler_wait_copy_stack (const SamplerWait *self, GPid pid, guint8 *stack);
