#pragma once

#include <gio/gio.h>

#include "ember-profile.h"

/* What the writers of other profilers' formats share: the selected samples thread by thread, the
 * frames that they use, and an output whose first failure sticks. */
typedef struct
{
  const EmberProfile *profile;
  const EmberIndex *index;
  GArray *threads; /* of ProfilesThread */
  GArray *frames;  /* of ProfilesFrame */
  GString *output; /* append to it, and call profiles_job_flush() now and then */
  gboolean is_redacted;

  /*< private >*/
  guint32 *frame_of_node;
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
} ProfilesJob;

typedef struct
{
  guint32 id;
  GArray *samples; /* positions in the series, as guint32, in time order */
} ProfilesThread;

typedef struct
{
  const char *name;
  const char *module;
  const char *parameters; /* of a .NET method, with their parentheses; else NULL */
} ProfilesFrame;

/* The part of a sample that lies in the range. */
typedef struct
{
  gint64 time;
  EmberCost cost;
  guint32 node;
} ProfilesSample;

/* @profile is by method. The arguments must outlive the job. */
ProfilesJob *profiles_job_new (const EmberProfile *profile, GOutputStream *stream, GCancellable *cancellable);
void profiles_job_free (ProfilesJob *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ProfilesJob, profiles_job_free)

ProfilesSample
profiles_job_get_sample (const ProfilesJob *self, const ProfilesThread *thread, guint position);

/* Fills @path with the positions in `frames`, as guint32, from the root down to @node. Samples
 * without a stack get one frame that says so, since other tools would leave them out of the total. */
void profiles_job_get_path (const ProfilesJob *self, guint32 node, GArray *path);

/* Returns: (transfer full): the program and the selection, for a title. */
char *profiles_job_dup_title (const ProfilesJob *self);
/* Returns: (transfer full): key, value, key, value… of what our importers want to know of the original. */
GStrv profiles_job_dup_provenance (const ProfilesJob *self);

/* Returns: FALSE if there is no point in going on. */
gboolean profiles_job_flush (ProfilesJob *self);
/* Closes the stream. */
gboolean profiles_job_finish (ProfilesJob *self, GError **error);

void profiles_write_speedscope (ProfilesJob *job);
void profiles_write_collapsed (ProfilesJob *job);
void profiles_write_pprof (ProfilesJob *job);
void profiles_write_chrome (ProfilesJob *job);
