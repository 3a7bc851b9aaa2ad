#pragma once

#include <pprof.pb-c.h>

#include "ember-id-map.h"
#include "ember-source.h"

/* A pprof profile as it is in the file, except that samples share their stacks. Nothing in it has
 * been checked against anything else, since its parts come in any order. */
typedef struct
{
  GPtrArray *strings;
  GPtrArray *sample_types; /* of Pprof__ValueType */
  GHashTable *mappings;    /* the messages, by id */
  GHashTable *locations;
  GHashTable *functions;
  GArray *nodes;    /* of PprofNode, after a blank */
  GArray *samples;  /* of PprofSample */
  GArray *values;   /* of gint64 */
  GArray *labels;   /* of PprofLabel */
  GArray *comments; /* of gint64 */
  gint64 time;
  gint64 duration;
  gint64 default_sample_type;

  /*< private >*/
  EmberIdMap node_ids;
  EmberIdMap location_numbers;
} PprofFile;

typedef struct
{
  guint32 parent;
  guint64 location;
} PprofNode;

typedef struct
{
  guint32 node;
  guint first_value;
  guint n_values;
  guint first_label;
  guint n_labels;
} PprofSample;

typedef struct
{
  gint64 key;
  gint64 text;
  gint64 number;
} PprofLabel;

gboolean pprof_recognise (EmberReader head);

/* Returns: (transfer full) (nullable) */
PprofFile *pprof_file_read (EmberSource *source, GError **error);
void pprof_file_free (PprofFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PprofFile, pprof_file_free)
