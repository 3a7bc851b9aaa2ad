#pragma once

#include "nettrace-metadata.h"

/* Overwrites what is private in events, without changing their size. Each word becomes another of
 * the same length, the same throughout one file, so that starts and stops still pair and equal
 * commands still group. The key is random and is not kept. For one thread. */
typedef struct _NettraceScrambler NettraceScrambler;

NettraceScrambler *nettrace_scrambler_new (void);
void nettrace_scrambler_apply (NettraceScrambler *self,
                               const NettraceMetadata *metadata,
                               guint8 *payload,
                               gsize size);
void nettrace_scrambler_free (NettraceScrambler *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (NettraceScrambler, nettrace_scrambler_free)
