#include "ember-call-columns.h"

#include <glib/gi18n.h>
#include <math.h>

#include "compare/ember-change-words.h"
#include "ember-vocabulary.h"

/* In a comparison, the columns are numbered as EmberChangeOrder is. */
enum
{
  COLUMN_NAME,
  COLUMN_TOTAL,
  COLUMN_SELF
};

#define COST_WIDTH 16

static const EmberColumn tree_columns[] = { { N_ ("Method"), 0, EMBER_COLUMN_SORTABLE },
                                            { N_ ("Inclusive"), COST_WIDTH, EMBER_COLUMN_COSTS },
                                            { N_ ("Exclusive"), COST_WIDTH, EMBER_COLUMN_COSTS },
                                            { NULL } };
static const EmberColumn method_columns[] = { { N_ ("Method"), 0, EMBER_COLUMN_SORTABLE },
                                              { N_ ("Inclusive"), COST_WIDTH, EMBER_COLUMN_COSTS },
                                              { N_ ("Exclusive"), COST_WIDTH, EMBER_COLUMN_COSTS },
                                              { NULL } };
static const EmberColumn allocation_columns[] = { { N_ ("Type"), 0, EMBER_COLUMN_SORTABLE },
                                                  { N_ ("Allocated"), COST_WIDTH, EMBER_COLUMN_COSTS },
                                                  { N_ ("In Large Objects"), COST_WIDTH, EMBER_COLUMN_COSTS },
                                                  { NULL } };
static const EmberColumn exception_columns[] = { { N_ ("Type"), 0, EMBER_COLUMN_SORTABLE },
                                                 { N_ ("Thrown"), COST_WIDTH, EMBER_COLUMN_COSTS },
                                                 { NULL } };

/* Translators: Δ is the difference between the current cost and the baseline's. */
#define CHANGE_COLUMNS(name)                                                              \
  {                                                                                       \
    { name, 0, EMBER_COLUMN_SORTABLE }, { N_ ("Baseline"), 10, EMBER_COLUMN_COSTS },      \
        { N_ ("Current"), 10, EMBER_COLUMN_COSTS }, { N_ ("Δ"), 12, EMBER_COLUMN_COSTS }, \
        { N_ ("Δ%"), 12, EMBER_COLUMN_COSTS },                                            \
    {                                                                                     \
      NULL                                                                                \
    }                                                                                     \
  }

static const EmberColumn changed_tree_columns[] = CHANGE_COLUMNS (N_ ("Method"));
static const EmberColumn changed_method_columns[] = CHANGE_COLUMNS (N_ ("Method"));
static const EmberColumn changed_type_columns[] = CHANGE_COLUMNS (N_ ("Type"));

static const EmberSort sorts[] = { EMBER_SORT_LABEL, EMBER_SORT_TOTAL, EMBER_SORT_SELF };

void
ember_table_set_call_columns (EmberTable *table,
                              const EmberProfile *profile,
                              const EmberCallList *list,
                              EmberRowOrder order)
{
  const EmberColumn *type_columns =
      profile->unit == EMBER_UNIT_BYTES ? allocation_columns : exception_columns;
  guint sorted = COLUMN_SELF;

  while (sorted > COLUMN_NAME && sorts[sorted] != order.sort)
    sorted--;
  if (ember_profile_is_compared (profile))
    ember_table_set_columns (table,
                             list == NULL        ? changed_tree_columns
                             : list->is_of_types ? changed_type_columns
                                                 : changed_method_columns,
                             order.change);
  else
    ember_table_set_columns (table,
                             list == NULL        ? tree_columns
                             : list->is_of_types ? type_columns
                                                 : method_columns,
                             sorted);
}

EmberRowOrder
ember_row_order_by_column (EmberRowOrder order,
                           const EmberProfile *profile,
                           guint column,
                           gboolean is_reversed)
{
  if (ember_profile_is_compared (profile))
    order.change = column;
  else
    order.sort = sorts[MIN (column, COLUMN_SELF)];
  order.is_reversed = is_reversed;
  return order;
}

/* Noise is grey and says so, so that neither colour nor weight is the only cue. */
static EmberCellContent
fill_change (const EmberProfile *profile,
             const EmberChangeRow *row,
             gboolean is_inclusive,
             EmberChangeOrder column)
{
  const EmberChange *change = is_inclusive ? &row->total : &row->self;
  const double amounts[] = { 0, change->before, change->after, ember_change_delta (change) };
  EmberChange whole = ember_profile_judge (profile, profile->total[0], profile->other_total[0]);
  g_auto (GStrv) texts = ember_change_dup_columns (profile->unit, profile->scales.per, change);
  gboolean is_difference = column >= EMBER_ORDER_DELTA;
  EmberCellContent content = { g_strdup (texts[column - EMBER_ORDER_BEFORE]), NULL, TRUE,
                               is_difference && change->is_significant,
                               .is_faint = is_difference && !change->is_significant };

  if (column == EMBER_ORDER_DELTA && change->is_significant)
    content.bar = fabs (amounts[column]) / MAX (whole.before, whole.after);
  if (column == EMBER_ORDER_RATIO && content.is_faint && content.text[0] != '\0')
    {
      g_free (content.text);
      content.text =
          g_strjoin (" ", ember_change_get_verdict (change), texts[column - EMBER_ORDER_BEFORE], NULL);
    }
  return column == EMBER_ORDER_RATIO || profile->scales.per == EMBER_PER_SHARE
             ? content
             : ember_cell_content_with_amount (content, profile->unit, amounts[column]);
}

static EmberCellContent
fill_name (const EmberCallList *list, guint row)
{
  guint32 id = ember_call_list_get_id (list, row);

  if (!list->is_of_types)
    return ember_cell_content_of_symbol (ember_profile_symbol (list->profile, id));
  return (EmberCellContent){
    g_strdup (list->comparison != NULL ? ember_call_list_get_change (list, row)->label
                                       : ember_call_list_get_hot_spot (list, row)->label),
    g_strdup (ember_trait_get_label (ember_index_object_type (list->profile->trace->index, id)->trait))
  };
}

EmberCellContent
ember_call_list_fill (const EmberCallList *list, guint row, guint column)
{
  const EmberHotSpot *spot;

  if (column == COLUMN_NAME)
    return fill_name (list, row);
  if (list->comparison != NULL)
    return fill_change (list->profile, ember_call_list_get_change (list, row), list->order.is_inclusive,
                        column);
  spot = ember_call_list_get_hot_spot (list, row);
  return ember_cell_content_of_cost (list->profile,
                                     column == COLUMN_TOTAL ? spot->total.weight : spot->self.weight);
}

static EmberCellContent
fill_branch_name (const EmberCallRows *tree, EmberBranch *branch)
{
  EmberCellContent content = ember_cell_content_of_symbol (
      ember_profile_symbol (ember_outline_get_profile (tree->outline), branch->symbol));

  content.depth = branch->depth - 1;
  content.deepest = tree->depth;
  content.expander = EMBER_EXPANDER_LEAF;
  if (ember_outline_has_children (tree->outline, branch))
    content.expander =
        ember_call_rows_is_expanded (tree, branch) ? EMBER_EXPANDER_EXPANDED : EMBER_EXPANDER_COLLAPSED;
  return content;
}

EmberCellContent
ember_call_rows_fill (const EmberCallRows *tree, guint row, guint column)
{
  const EmberProfile *profile = ember_outline_get_profile (tree->outline);
  EmberBranch *branch = g_ptr_array_index (tree->rows, row);
  EmberChangeRow change;

  if (column == COLUMN_NAME)
    return fill_branch_name (tree, branch);
  if (!ember_profile_is_compared (profile))
    return ember_cell_content_of_cost (profile,
                                       column == COLUMN_TOTAL ? branch->total.weight : branch->self.weight);
  change = ember_branch_judge (branch, profile, branch->symbol);
  return fill_change (profile, &change, tree->order.is_inclusive, column);
}
