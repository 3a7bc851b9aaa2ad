#pragma once

#include <linux/perf_event.h>

#include "ember-id-map.h"
#include "ember-source.h"

/* What a perf.data says of itself. See tools/perf/Documentation/perf.data-file-format.txt in Linux. */

#define PERF_MAGIC "PERFILE2"
#define PERF_PIPED_HEADER_SIZE 16

/* Records that perf adds to the kernel's. */
enum
{
  PERF_RECORD_FIRST_OF_TOOL = 64,
  PERF_RECORD_HEADER_ATTR = 64,
  PERF_RECORD_HEADER_TRACING_DATA = 66,
  PERF_RECORD_HEADER_BUILD_ID = 67,
  PERF_RECORD_FINISHED_ROUND = 68,
  PERF_RECORD_AUXTRACE = 71,
  PERF_RECORD_EVENT_UPDATE = 78,
  PERF_RECORD_HEADER_FEATURE = 80,
  PERF_RECORD_COMPRESSED = 81,
  PERF_RECORD_COMPRESSED2 = 83,
};

#define PERF_EVENT_UPDATE_NAME 2

typedef struct
{
  guint32 type;
  guint16 misc;
  guint64 offset; /* in the file, for messages */
  EmberReader body;
} PerfRecord;

typedef struct
{
  struct perf_event_attr attributes;
  char *name;
  guint position; /* among the events */
} PerfEvent;

typedef struct
{
  GPtrArray *events; /* of PerfEvent */
  gboolean is_piped;
  guint64 data_end;       /* 0 if the data runs to the end of the file */
  gboolean is_unfinished; /* perf did not get to write all of the file */

  /* The texts are empty, and the numbers 0, where the file does not say. */
  const char *release;
  const char *architecture;
  const char *command_line;
  guint32 n_processors;
  gint64 clock_to_utc; /* nanoseconds to add */
  GPtrArray *features; /* those five as recorded: GBytes that begin with the feature's number */

  /*< private >*/
  EmberIdMap events_by_id;
  GHashTable *build_ids;
  GStringChunk *texts;
} PerfHeader;

/* Reads @source up to its first record. Unless the file is piped, part of the header lies behind the
 * data, and is read by opening the file again. Returns: (transfer full), or NULL with @error set. */
PerfHeader *perf_header_read (EmberSource *source, GError **error);
void perf_header_free (PerfHeader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfHeader, perf_header_free)

/* A piped file has its header among its records. Those of other kinds are ignored.
 * Returns: FALSE if @record is damaged. */
gboolean perf_header_take_record (PerfHeader *self, const PerfRecord *record);

/* Returns: (transfer none) (nullable) */
const PerfEvent *perf_header_find_event (const PerfHeader *self, guint64 id);
/* Returns: (transfer none): hexadecimal, or an empty string. */
const char *perf_header_find_build_id (const PerfHeader *self, const char *path);

/* Reads text that ends in a zero byte. Returns: (transfer none): it, or an empty string if @reader fails. */
const char *perf_read_text (EmberReader *reader);
