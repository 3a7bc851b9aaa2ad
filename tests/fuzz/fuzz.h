#pragma once

#include <glib.h>

/* Each target is this function, called by libFuzzer or by replay.c. */
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);
