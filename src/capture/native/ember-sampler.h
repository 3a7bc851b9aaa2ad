#pragma once

#include <gio/gio.h>

/* Records what the kernel knows of one process and of all that it starts: CPU samples and context
 * switches by perf_event_open, and waits, IO and throttling from /proc. It works on a thread of
 * its own, and leaves two files, whose times are CLOCK_MONOTONIC as EventPipe's are. */
typedef struct _EmberSampler EmberSampler;

#define EMBER_SAMPLER_PERF_FILE "perf.data"
#define EMBER_SAMPLER_PROC_FILE "proc.log"

#define EMBER_SAMPLER_ERROR (ember_sampler_error_quark ())

typedef enum
{
  EMBER_SAMPLER_ERROR_REFUSED, /* the kernel lets this user sample nothing */
  EMBER_SAMPLER_ERROR_FAILED,
} EmberSamplerError;

GQuark ember_sampler_error_quark (void);

typedef struct
{
  GPid pid;
  gboolean awaits_exec; /* it is a child that is being held before exec(), where sampling begins */
  gboolean uses_perf;   /* otherwise only /proc is read */
  gboolean was_refused; /* that is why perf is not used, and the recording is to say so */
  gboolean is_managed;  /* its frames have frame pointers, so less of each stack is copied */
  const char *folder;
} EmberSamplerOptions;

/* Blocks briefly. Returns: (transfer full): a running sampler, or NULL with @error set. The
 * message of EMBER_SAMPLER_ERROR_REFUSED has the cause and the remedy. */
EmberSampler *ember_sampler_start (const EmberSamplerOptions *options, GError **error);

/* From any thread. Gives the bytes written and the records that the kernel had to drop. */
void ember_sampler_get_progress (EmberSampler *self, guint64 *size, guint64 *n_lost);

/* Blocks briefly, and completes the files. The process may have ended. Call it once. */
gboolean ember_sampler_stop (EmberSampler *self, GError **error);

void ember_sampler_free (EmberSampler *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSampler, ember_sampler_free)

/* Returns: (transfer full): what to tell someone who gets the runtime's sampler because of @refusal. */
char *ember_sampler_dup_refusal (const GError *refusal);
