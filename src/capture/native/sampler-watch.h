#pragma once

#include "ember-sampler.h"
#include "sampler-file.h"

/* Looks at /proc now and then, and logs what has changed. help/reference/recording-cpu.md has
 * the form of the log. For one thread at a time. */
typedef struct _SamplerWatch SamplerWatch;

/* @stacks is nullable, gets the stacks of blocked threads, and must outlive the result. */
SamplerWatch *
sampler_watch_new (const EmberSamplerOptions *options, guint64 start, SamplerFile *stacks, GError **error);

void sampler_watch_add_process (SamplerWatch *self, GPid pid);
void sampler_watch_look (SamplerWatch *self);

guint64 sampler_watch_get_size (const SamplerWatch *self);
gboolean sampler_watch_finish (SamplerWatch *self, GError **error);
void sampler_watch_free (SamplerWatch *self);
