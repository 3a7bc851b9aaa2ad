#pragma once

#include <pango/pango.h>

#include "ember-theme.h"

/* A view, laid out. The screen and every kind of picture file are drawn from one of these. */

typedef struct
{
  double x;
  double y;
  double width;
  double height;
} EmberBox;

typedef struct
{
  double x;
  double y;
} EmberVertex;

static inline EmberBox
ember_box_inset (EmberBox box, double x, double y)
{
  return (EmberBox){ box.x + x, box.y + y, box.width - 2 * x, box.height - 2 * y };
}

static inline gboolean
ember_boxes_meet (EmberBox a, EmberBox b)
{
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

typedef enum
{
  EMBER_ITEM_FILL,
  EMBER_ITEM_HATCH,  /* diagonal lines across the box */
  EMBER_ITEM_BORDER, /* just inside the box */
  EMBER_ITEM_TEXT,   /* with its top left corner at the box's */
  EMBER_ITEM_LINE,
  EMBER_ITEM_AREA,
} EmberItemKind;

typedef struct
{
  EmberItemKind kind;
  EmberColor color;
  EmberBox box;
  double line_width;
  PangoLayout *text;
  GArray *vertices; /* of EmberVertex */
} EmberItem;

typedef enum
{
  EMBER_HIT_BRANCH, /* data is an EmberBranch, id its symbol */
  EMBER_HIT_SPAN,   /* data is an EmberSpan */
  EMBER_HIT_NODE,   /* id is a node of a stack chart */
  EMBER_HIT_TRACK,  /* in these three, id is a track's key */
  EMBER_HIT_TRACK_LABEL,
  EMBER_HIT_EXPANDER,
  EMBER_HIT_RULER,
  EMBER_HIT_SNAPSHOT, /* data is an EmberHeapSnapshot, id its position */
  EMBER_HIT_GONE,     /* data is an EmberChangeRow, id its symbol */
  EMBER_HIT_NAME,     /* data is the name of a method or a type */
} EmberHitKind;

/* A place that answers to the pointer. */
typedef struct
{
  EmberBox box;
  EmberHitKind kind;
  guint32 id;
  gconstpointer data;
} EmberHit;

/* A tooltip for a file, which has nobody to ask what a hit means. */
typedef struct
{
  EmberBox box;
  char *text;
} EmberTip;

typedef struct
{
  GArray *items; /* from back to front */
  GArray *hits;  /* likewise */
  GArray *tips;
} EmberDisplayList;

EmberDisplayList *ember_display_list_new (void);
void ember_display_list_free (EmberDisplayList *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDisplayList, ember_display_list_free)

/* Returns: (transfer none) (nullable): the frontmost place at that point. */
const EmberHit *ember_display_list_pick (const EmberDisplayList *self, double x, double y);

/* Cuts off what lies beneath @bottom. Text, lines and hits that reach across it go whole. */
void ember_display_list_crop (EmberDisplayList *self, double bottom);

/* Returns: how many texts have letters in @box. */
guint ember_display_list_count_texts (const EmberDisplayList *self, EmberBox box);

/* Returns: @item's box without the room that a line of text leaves above and beneath its letters. */
EmberBox ember_item_get_ink (const EmberItem *item);

EmberBox ember_item_get_bounds (const EmberItem *item);
