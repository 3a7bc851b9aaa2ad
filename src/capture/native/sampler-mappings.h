#pragma once

#include "sampler-file.h"

/* The kernel reports only changes, so these write the names and code that were there at @time. */

void sampler_describe_process (SamplerFile *file, GPid pid, guint64 time);
void sampler_describe_kernel (SamplerFile *file, guint64 time);
