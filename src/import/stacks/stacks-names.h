#pragma once

#include "ember-index-writer.h"

/* What the names in other tools' profiles mean. */

typedef struct
{
  const char *name;   /* a .NET method is "module!Type.Method(parameters)", as dotnet-trace spells it */
  const char *origin; /* its file, URL or binary; may be empty */
} StacksFrame;

/* dotnet-trace's converter writes what it knows of a sample as frames. */
typedef enum
{
  STACKS_FRAME_REAL,
  STACKS_FRAME_PROCESS,
  STACKS_FRAME_HEADING, /* between the process and the thread */
  STACKS_FRAME_THREAD,
  STACKS_FRAME_MANAGED,
  STACKS_FRAME_EXTERNAL,
  STACKS_FRAME_NO_STACK, /* our own exports keep their totals with it */
} StacksFrameKind;

#define STACKS_UNKNOWN_NAME "[unknown]"
#define STACKS_CUT_NAME "[stack cut at 100 frames]"

StacksFrameKind stacks_classify_frame (const char *name);

/* Reads "Process64 Shop (2969) Args: Shop.dll fast" into the writer's facts. */
void stacks_note_process (EmberIndexWriter *writer, const char *name);

/* Splits "Thread (3072) (.NET ThreadPool)". Any other text is all name, with an id of 0.
 * Returns: (transfer full): the name. */
char *stacks_parse_thread (const char *text, gint64 *system_id);

/* Returns: (transfer full) (nullable): "Type.Method", if @name is of a .NET method. */
char *stacks_dup_dotnet_method (const char *name);

/* Makes the index's functions out of frames. */
typedef struct _StacksNamer StacksNamer;

/* @frames has all of the file's StacksFrame after a blank, since whose code one is depends on the rest. */
StacksNamer *stacks_namer_new (EmberIndexWriter *writer, const GArray *frames);
gboolean stacks_namer_is_dotnet (const StacksNamer *self);
/* Returns: the writer's frame, which is the same for all spellings of one function. */
guint32 stacks_namer_intern (StacksNamer *self, const StacksFrame *frame);
void stacks_namer_free (StacksNamer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StacksNamer, stacks_namer_free)
