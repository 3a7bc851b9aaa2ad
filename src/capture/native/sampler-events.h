#pragma once

#include <linux/perf_event.h>

#include "ember-sampler.h"

/* The kernel's end: an event for each thread on each processor, which new threads inherit, and a
 * ring for each processor. Nothing less covers both old and new threads in the memory that an
 * ordinary user may lock. */
typedef struct _SamplerEvents SamplerEvents;

/* @record may be changed, and lasts until this returns. */
typedef void (*SamplerRecordFunc) (struct perf_event_header *record, gpointer user_data);

SamplerEvents *sampler_events_open (const EmberSamplerOptions *options, GError **error);

/* Returns: what the kernel granted. */
const struct perf_event_attr *sampler_events_get_attributes (const SamplerEvents *self);

void sampler_events_enable (SamplerEvents *self);
void sampler_events_disable (SamplerEvents *self);

/* Returns when a ring is filling up, or after that long. */
void sampler_events_wait (SamplerEvents *self, gint64 microseconds);
void sampler_events_drain (SamplerEvents *self, SamplerRecordFunc func, gpointer user_data);
guint64 sampler_events_count_lost (const SamplerEvents *self);

void sampler_events_free (SamplerEvents *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SamplerEvents, sampler_events_free)
