#pragma once

#include "ember-cgroup.h"
#include "ember-recipe.h"
#include "ember-session.h"

#define EMBER_RECORDER_TRACE_FILE "capture.nettrace"

typedef enum
{
  EMBER_PHASE_STARTING,
  EMBER_PHASE_WAITING, /* for the trigger */
  EMBER_PHASE_RECORDING,
  EMBER_PHASE_WALKING, /* the heap */
  EMBER_PHASE_NAMING,
  EMBER_PHASE_SAVING,
} EmberPhase;

typedef struct
{
  EmberPhase phase;
  gint64 elapsed; /* in microseconds: of waiting, and then of recording */
  guint64 size;
  guint64 n_lost;
  double reading; /* of the trigger's gauge; NaN before there is one */
} EmberRecordProgress;

typedef enum
{
  EMBER_ENDING_NONE,
  EMBER_ENDING_DURATION,
  EMBER_ENDING_SIZE,
  EMBER_ENDING_STOP,
  EMBER_ENDING_EXIT,
  EMBER_ENDING_DISK,
  EMBER_ENDING_FAILURE,
} EmberEnding;

/* Carries out a recipe once, into files in a folder. All of it blocks; for one thread, which a
 * launched program does not outlive. */
typedef struct
{
  /* Set by the caller, who owns them. */
  const EmberRecipe *recipe;
  const char *folder;
  GCancellable *stop;    /* ends it in the orderly way */
  GCancellable *abandon; /* gives up waiting for names; cancel @stop as well */
  void (*report) (const EmberRecordProgress *progress, gpointer user_data);
  gpointer user_data;

  /* The outcome. */
  EmberTarget target;
  guint n_processors;
  EmberCgroupState limits;
  GArray *providers;        /* NULL, like events, if no runtime was recorded */
  EmberEventStream *events; /* left for the caller to finish */
  int sampled_pid;          /* 0 unless the kernel's sampler ran */
  const char *sampler;      /* its id; nullable */
  EmberRecordProgress progress;
  EmberEnding ending;
  GPtrArray *warnings;
  GError *loss; /* why the files hold less than was asked for; nullable */
} EmberRecorder;

/* Fails only if there is nothing to keep. */
gboolean ember_recorder_run (EmberRecorder *self, GError **error);

/* Ends the program that was launched, if any. */
void ember_recorder_clear (EmberRecorder *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberRecorder, ember_recorder_clear)

/* Reports the progress, now in @phase. */
void ember_recorder_report (EmberRecorder *self, EmberPhase phase);
G_GNUC_PRINTF (2, 3) void ember_recorder_warn (EmberRecorder *self, const char *format, ...);
/* Takes over @cause, which is nullable. The first one is the loss. */
void ember_recorder_lose (EmberRecorder *self, GError *cause);
