#include "ember-heap-table.h"

#include <glib/gi18n.h>

#include "ember-filter.h"

/* An own type is the suspect if it accounts for at least one part in so many of the greatest. */
#define SUSPECT_PARTS 5

static gboolean
contains (const char *text, const char *folded_part)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, folded_part) != NULL;
}

static gboolean
is_listed (const EmberHeapType *type, const EmberHeapTableOptions *options)
{
  const EmberFunction *symbol = &type->symbol;
  const EmberQuery *query = options->query;
  g_autofree char *text = options->text != NULL ? g_utf8_casefold (options->text, -1) : NULL;

  if (query != NULL && (!ember_filter_keeps_symbol (query->filter, symbol) ||
                        (query->shape.frames != EMBER_FRAMES_ALL && symbol->owner != EMBER_OWNER_MINE)))
    return FALSE;
  return type->count > 0 &&
         (options->only_names == NULL || g_hash_table_contains (options->only_names, symbol->name)) &&
         (text == NULL || contains (symbol->name, text) || contains (symbol->label, text));
}

static EmberHeapAmount
get_unreachable (const EmberHeapSide *side, guint32 type)
{
  return side->heap != NULL ? side->heap->type_unreachable[type] : (EmberHeapAmount){ 0 };
}

static EmberHeapFigures
get_figures (const EmberHeapSide *side, guint32 id, gboolean only_unreachable)
{
  const EmberHeapType *type = ember_heap_snapshot_type (side->snapshot, id);

  if (only_unreachable)
    return (EmberHeapFigures){ get_unreachable (side, id).count, get_unreachable (side, id).bytes };
  return (EmberHeapFigures){ type->count, type->bytes,
                             side->heap != NULL ? side->heap->type_retained[id] : 0 };
}

/* Ids differ between snapshots, so types are matched by name. */
static void
add_types (EmberHeapTable *self,
           const EmberHeapSide *side,
           const EmberHeapTableOptions *options,
           GHashTable *positions)
{
  for (guint32 id = 1; side->snapshot != NULL && id < side->snapshot->types->len; id++)
    {
      const EmberHeapType *type = ember_heap_snapshot_type (side->snapshot, id);
      EmberHeapFigures figures = get_figures (side, id, options->only_unreachable);
      guint position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, type->symbol.name));
      EmberHeapRow *row;

      if (figures.count == 0 || (position == 0 && !is_listed (type, options)))
        continue;
      if (position == 0)
        position =
            g_array_append_vals (self->rows, &(EmberHeapRow){ &type->symbol, type->symbol.name }, 1)->len;
      g_hash_table_insert (positions, (gpointer) type->symbol.name, GUINT_TO_POINTER (position));

      row = &g_array_index (self->rows, EmberHeapRow, position - 1);
      *(side == &self->side ? &row->type : &row->base_type) = id;
      *(side == &self->side ? &row->now : &row->base) = figures;
      row->unreachable = get_unreachable (&self->side, row->type);
    }
}

gint64
ember_heap_row_get_figure (const EmberHeapRow *row, EmberHeapSort sort)
{
  EmberHeapFigures growth = ember_heap_row_get_growth (row);
  const gint64 keys[] = { 0,
                          row->now.count,
                          row->now.bytes,
                          row->now.retained,
                          growth.count,
                          growth.bytes,
                          growth.retained,
                          MAX (ABS (growth.bytes), ABS (growth.retained)) };

  return keys[sort];
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const EmberHeapTableOptions *options = user_data;
  const EmberHeapRow *first = a;
  const EmberHeapRow *second = b;
  gint64 first_key = ember_heap_row_get_figure (first, options->sort);
  gint64 second_key = ember_heap_row_get_figure (second, options->sort);
  int order = (first_key < second_key) - (first_key > second_key);

  if (options->sort == EMBER_HEAP_SORT_NAME && first->symbol != NULL)
    order = g_ascii_strcasecmp (first->symbol->label, second->symbol->label);
  if (order == 0)
    order = strcmp (first->name, second->name);
  return options->is_reversed ? -order : order;
}

/* Groups are numbered from 1, in the order in which they are met. */
static GArray *
make_groups (EmberHeapTable *self, EmberHeapGrouping grouping)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (EmberHeapRow));

  for (guint i = 0; i < self->rows->len; i++)
    {
      EmberHeapRow *row = &g_array_index (self->rows, EmberHeapRow, i);
      const char *name = grouping == EMBER_HEAP_BY_MODULE ? row->symbol->module : row->symbol->name_space;
      EmberHeapRow *group;

      if (name[0] == '\0')
        name = grouping == EMBER_HEAP_BY_MODULE ? _ ("[unknown module]") : _ ("[no namespace]");
      row->group = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, name));
      if (row->group == 0)
        row->group =
            g_array_append_vals (groups, &(EmberHeapRow){ .name = name, .group = groups->len + 1 }, 1)->len;
      g_hash_table_insert (numbers, (gpointer) name, GUINT_TO_POINTER (row->group));

      group = &g_array_index (groups, EmberHeapRow, row->group - 1);
      group->now.count += row->now.count;
      group->now.bytes += row->now.bytes;
      group->base.count += row->base.count;
      group->base.bytes += row->base.bytes;
      group->unreachable.count += row->unreachable.count;
      group->unreachable.bytes += row->unreachable.bytes;
    }
  return groups;
}

/* Retained sizes do not add up: one type of a group may hold another. */
static void
measure_groups (const EmberHeapTable *self, const EmberHeapSide *side, GArray *groups)
{
  g_autofree guint32 *group_of_type = NULL;
  g_autofree gint64 *sums = NULL;

  if (side->heap == NULL)
    return;
  group_of_type = g_new0 (guint32, side->snapshot->types->len);
  for (guint i = 0; i < self->rows->len; i++)
    {
      const EmberHeapRow *row = ember_heap_table_row (self, i);

      group_of_type[side == &self->side ? row->type : row->base_type] = row->group;
    }
  group_of_type[0] = 0;
  sums = ember_heap_sum_retained (side->heap, group_of_type, groups->len + 1);
  for (guint i = 0; i < groups->len; i++)
    {
      EmberHeapRow *group = &g_array_index (groups, EmberHeapRow, i);

      (side == &self->side ? &group->now : &group->base)->retained = sums[group->group];
    }
}

static int
compare_groups (gconstpointer a, gconstpointer b, gpointer rank_of_group)
{
  const int *ranks = rank_of_group;

  return ranks[((const EmberHeapRow *) a)->group] - ranks[((const EmberHeapRow *) b)->group];
}

static void
group_rows (EmberHeapTable *self, const EmberHeapTableOptions *options)
{
  g_autoptr (GArray) groups = make_groups (self, options->grouping);
  g_autofree int *rank_of_group = g_new0 (int, groups->len + 1);

  if (!options->only_unreachable)
    {
      measure_groups (self, &self->side, groups);
      measure_groups (self, &self->base, groups);
    }
  g_array_sort_with_data (groups, compare_rows, (gpointer) options);
  for (guint i = 0; i < groups->len; i++)
    rank_of_group[g_array_index (groups, EmberHeapRow, i).group] = (int) i;
  /* The sort is stable, so each group stays ahead of its types. */
  g_array_sort_with_data (g_array_prepend_vals (self->rows, groups->data, groups->len), compare_groups,
                          rank_of_group);
}

EmberHeapTable *
ember_heap_table_new (const EmberHeapSide *side,
                      const EmberHeapSide *base,
                      const EmberHeapTableOptions *options)
{
  EmberHeapTable *self = g_new0 (EmberHeapTable, 1);
  g_autoptr (GHashTable) positions = g_hash_table_new (g_str_hash, g_str_equal);
  EmberHeapTableOptions order = *options;

  self->side = ember_heap_side_copy (side);
  self->base = ember_heap_side_copy (base);
  self->has_retained = side->heap != NULL && (base->snapshot == NULL || base->heap != NULL);
  self->rows = g_array_new (FALSE, FALSE, sizeof (EmberHeapRow));
  add_types (self, &self->side, options, positions);
  add_types (self, &self->base, options, positions);

  /* Where nothing is known of retained sizes, own sizes give the nearest order. */
  if ((!self->has_retained || options->only_unreachable) && order.sort == EMBER_HEAP_SORT_RETAINED)
    order.sort = EMBER_HEAP_SORT_BYTES;
  if ((!self->has_retained || options->only_unreachable) && order.sort == EMBER_HEAP_SORT_RETAINED_GROWTH)
    order.sort = EMBER_HEAP_SORT_BYTES_GROWTH;
  g_array_sort_with_data (self->rows, compare_rows, &order);
  if (options->grouping != EMBER_HEAP_BY_TYPE)
    group_rows (self, &order);
  return self;
}

void
ember_heap_table_free (EmberHeapTable *self)
{
  g_array_unref (self->rows);
  ember_heap_side_clear (&self->side);
  ember_heap_side_clear (&self->base);
  g_free (self);
}

const EmberHeapRow *
ember_heap_table_find_suspect (const EmberHeapTable *self)
{
  const EmberHeapRow *best[2] = { NULL }; /* of other types, and of own ones */
  gint64 sizes[2] = { 0 };

  for (guint i = 0; i < self->rows->len; i++)
    {
      const EmberHeapRow *row = ember_heap_table_row (self, i);
      gboolean is_mine = row->type != 0 && row->symbol->owner == EMBER_OWNER_MINE;
      /* Among other people's types, what retains most is some array near the roots, which says little. */
      gint64 size =
          is_mine ? ember_heap_row_get_growth (row).retained : ember_heap_row_get_growth (row).bytes;

      if (row->type != 0 && (best[is_mine] == NULL || size > sizes[is_mine]))
        {
          best[is_mine] = row;
          sizes[is_mine] = size;
        }
    }
  return best[best[FALSE] == NULL || (best[TRUE] != NULL && sizes[TRUE] >= sizes[FALSE] / SUSPECT_PARTS)];
}

GPtrArray *
ember_heap_table_list_top_level (const EmberHeapTable *self)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; i < self->rows->len; i++)
    if (ember_heap_table_row (self, 0)->symbol != NULL || ember_heap_table_row (self, i)->symbol == NULL)
      g_ptr_array_add (rows, (gpointer) ember_heap_table_row (self, i));
  return rows;
}

const EmberHeapRow *
ember_heap_table_find (const EmberHeapTable *self, guint32 type)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (ember_heap_table_row (self, i)->type == type)
      return ember_heap_table_row (self, i);
  return NULL;
}

const EmberHeapRow *
ember_heap_table_find_group (const EmberHeapTable *self, const EmberHeapRow *row)
{
  if (row->group == 0)
    return NULL;
  while (row->symbol != NULL)
    row--;
  return row;
}
