#pragma once

#include "ember-painter.h"
#include "heap/ember-retention.h"

/* What a place in the graph stands for. Hits are of the kind EMBER_HIT_NODE, and their data is the
 * EmberHeapType, or NULL where the place is none. */
typedef enum
{
  EMBER_PLACE_STEP,
  EMBER_PLACE_COLLECTION, /* a step with insides that can be shown */
  EMBER_PLACE_INSTANCES,  /* the end of a path */
  EMBER_PLACE_FOLD,       /* the middle of a long path */
  EMBER_PLACE_MORE,       /* the paths that are not drawn */
} EmberPlaceKind;

typedef struct
{
  EmberPlaceKind kind;
  guint path;
  guint position; /* among the steps of the path */
} EmberPlace;

/* A hit's id is a place. */
guint32 ember_place_to_id (EmberPlace place);
EmberPlace ember_place_from_id (guint32 id);

/* How a retention graph is being looked at. With only `retention` set it is the first view. */
typedef struct
{
  const EmberRetention *retention;
  guint n_extra_rounds; /* how often more paths were asked for */
  GHashTable *expanded; /* the ids of places; nullable */
  guint32 focus;        /* the id of a place, or 0 */
  double zoom;          /* 0 for 1 */
  EmberVertex offset;   /* in pixels */
  gboolean is_still;    /* a picture, which leaves no room for what could be expanded */
} EmberRetentionView;

/* Paints roots at the top and the instances beneath, in a column for each path. Paths share their first
 * steps as a tree does, so no edges cross. All that can expand has its room already, and more paths
 * come beneath the others. Returns: the size of the whole graph. */
EmberVertex ember_paint_retention (EmberPainter *painter, EmberBox box, const EmberRetentionView *view);

/* Returns: (transfer full): a heading, and lines that say all about the place. */
char *ember_retention_describe_place (const EmberRetention *retention, EmberPlace place);

/* Returns: the id of the first box in the first view whose type has that name, or 0. */
guint32 ember_retention_find_place (const EmberRetention *retention, const char *type_name);
