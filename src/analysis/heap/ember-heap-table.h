#pragma once

#include "ember-heap-series.h"

typedef enum
{
  EMBER_HEAP_BY_TYPE,
  EMBER_HEAP_BY_NAMESPACE,
  EMBER_HEAP_BY_MODULE,
} EmberHeapGrouping;

/* All but the name put the largest first. */
typedef enum
{
  EMBER_HEAP_SORT_NAME,
  EMBER_HEAP_SORT_COUNT,
  EMBER_HEAP_SORT_BYTES,
  EMBER_HEAP_SORT_RETAINED,
  EMBER_HEAP_SORT_COUNT_GROWTH,
  EMBER_HEAP_SORT_BYTES_GROWTH,
  EMBER_HEAP_SORT_RETAINED_GROWTH,
  EMBER_HEAP_SORT_CHANGE, /* in own or retained bytes, up or down */
} EmberHeapSort;

typedef struct
{
  EmberHeapGrouping grouping;
  EmberHeapSort sort;
  gboolean is_reversed;
  gboolean only_unreachable; /* their counts and bytes stand in for those of the types */
  GHashTable *only_names;    /* nullable */
  const char *text;          /* to look for in names and labels; nullable */
  const EmberQuery *query;   /* for its filter and "my code"; nullable */
} EmberHeapTableOptions;

typedef struct
{
  gint64 count;
  gint64 bytes;
  gint64 retained;
} EmberHeapFigures;

typedef struct
{
  const EmberFunction *symbol; /* NULL for a group */
  const char *name;
  guint32 type; /* 0 for a group, and for a type that only the baseline has */
  EmberHeapFigures now;
  EmberHeapFigures base;
  EmberHeapAmount unreachable;

  /*< private >*/
  guint32 base_type;
  guint32 group;
} EmberHeapRow;

/* The types of a snapshot, beside those of a baseline. Immutable. */
typedef struct
{
  EmberHeapSide side;
  EmberHeapSide base;    /* may be none */
  gboolean has_retained; /* both were analysed */
  GArray *rows;          /* of EmberHeapRow; where there are groups, each is followed by its types */
} EmberHeapTable;

/* @base may be none. Blocks; call from any thread. */
EmberHeapTable *ember_heap_table_new (const EmberHeapSide *side,
                                      const EmberHeapSide *base,
                                      const EmberHeapTableOptions *options);
void ember_heap_table_free (EmberHeapTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberHeapTable, ember_heap_table_free)

static inline const EmberHeapRow *
ember_heap_table_row (const EmberHeapTable *self, guint position)
{
  return &g_array_index (self->rows, EmberHeapRow, position);
}

static inline EmberHeapFigures
ember_heap_row_get_growth (const EmberHeapRow *row)
{
  return (EmberHeapFigures){ row->now.count - row->base.count, row->now.bytes - row->base.bytes,
                             row->now.retained - row->base.retained };
}

/* Returns: (nullable): the type to ask about first: the one that retains most, or has grown most.
 * One of the user's own wins where it accounts for a fair part of that. */
const EmberHeapRow *ember_heap_table_find_suspect (const EmberHeapTable *self);

/* Returns: (transfer container): the EmberHeapRows of the groups, or of the types if there are no groups. */
GPtrArray *ember_heap_table_list_top_level (const EmberHeapTable *self);

/* Returns: the figure of @row that @sort goes by. */
gint64 ember_heap_row_get_figure (const EmberHeapRow *row, EmberHeapSort sort);

/* Both are (nullable): the row of a type, and the group that a row is in. */
const EmberHeapRow *ember_heap_table_find (const EmberHeapTable *self, guint32 type);
const EmberHeapRow *ember_heap_table_find_group (const EmberHeapTable *self, const EmberHeapRow *row);
