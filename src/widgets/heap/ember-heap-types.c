#include "ember-heap-types.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-heap-listing.h"
#include "ember-table.h"
#include "heap/ember-retention-words.h"

struct _EmberHeapTypes
{
  EmberHeapPane parent_instance;
  GtkEditable *search_entry;
  GtkDropDown *grouping_chooser;
  GtkDropDown *subset_chooser;
  GtkStringList *subsets;
  GtkStack *stack;
  EmberTable *table;

  EmberWorker *lister;
  EmberHeapListing *listing;
  GPtrArray *rows;         /* the listing's EmberHeapRows, less those in closed groups */
  GHashTable *open_groups; /* their names */
  gboolean is_compared;
  EmberHeapSort sort;
  gboolean is_reversed;
};

G_DEFINE_FINAL_TYPE (EmberHeapTypes, ember_heap_types, EMBER_TYPE_HEAP_PANE)

/* Each column shows what it sorts by. */
typedef struct
{
  EmberColumn columns[8];
  EmberHeapSort sorts[7];
  guint first_sorted;
} Layout;

static const Layout layouts[] = {
  { { { N_ ("Type"), 0, EMBER_COLUMN_SORTABLE },
      { N_ ("Count"), 9, EMBER_COLUMN_COSTS },
      { N_ ("Own size"), 9, EMBER_COLUMN_COSTS },
      { N_ ("Retained"), 9, EMBER_COLUMN_COSTS } },
    { EMBER_HEAP_SORT_NAME, EMBER_HEAP_SORT_COUNT, EMBER_HEAP_SORT_BYTES, EMBER_HEAP_SORT_RETAINED },
    3 },
  { { { N_ ("Type"), 0, EMBER_COLUMN_SORTABLE },
      { N_ ("Δ Count"), 7, EMBER_COLUMN_COSTS },
      { N_ ("Δ Own"), 10, EMBER_COLUMN_COSTS },
      { N_ ("Δ Retained"), 10, EMBER_COLUMN_COSTS },
      { N_ ("Count"), 7, EMBER_COLUMN_COSTS },
      { N_ ("Own size"), 9, EMBER_COLUMN_COSTS },
      { N_ ("Retained"), 9, EMBER_COLUMN_COSTS } },
    { EMBER_HEAP_SORT_NAME, EMBER_HEAP_SORT_COUNT_GROWTH, EMBER_HEAP_SORT_BYTES_GROWTH,
      EMBER_HEAP_SORT_RETAINED_GROWTH, EMBER_HEAP_SORT_COUNT, EMBER_HEAP_SORT_BYTES,
      EMBER_HEAP_SORT_RETAINED },
    3 },
};

static const EmberHeapRow *
row_at (EmberHeapTypes *self, guint position)
{
  return g_ptr_array_index (self->rows, position);
}

static const Layout *
layout_of (const EmberHeapTable *table)
{
  return &layouts[table->base.snapshot != NULL];
}

/* Type ids mean nothing in another snapshot, whose listing may be on its way. */
static gboolean
is_current (EmberHeapTypes *self)
{
  return self->listing != NULL && self->listing->table->side.snapshot ==
                                      ember_heap_state_get_side (ember_heap_pane_get_state (self))->snapshot;
}

static EmberCellContent
fill_name (EmberHeapTypes *self, const EmberHeapRow *row)
{
  const char *remark = NULL;
  EmberCellContent content;

  if (row->symbol == NULL)
    return (EmberCellContent){ g_strdup (row->name),
                               .expander = g_hash_table_contains (self->open_groups, row->name)
                                               ? EMBER_EXPANDER_EXPANDED
                                               : EMBER_EXPANDER_COLLAPSED };
  content = ember_cell_content_of_symbol (row->symbol);
  content.expander = row_at (self, 0)->symbol == NULL ? EMBER_EXPANDER_LEAF : EMBER_EXPANDER_NONE;
  if (row->type == 0)
    remark = _ ("gone");
  else if (self->listing->growing != NULL && g_hash_table_contains (self->listing->growing, row->name))
    remark = _ ("grows every time");
  else if (self->listing->table->base.snapshot != NULL && row->base.count == 0)
    remark = _ ("new");
  if (remark != NULL)
    {
      g_free (content.note);
      content.note = g_strdup (remark);
    }
  return content;
}

static EmberCellContent
fill_growth (const EmberHeapTable *table, EmberUnit unit, gint64 growth)
{
  g_autofree char *text = ember_format_growth (unit, growth);
  gboolean is_estimate =
      ((table->side.snapshot->flaws | table->base.snapshot->flaws) & EMBER_HEAP_SAMPLED) != 0;
  EmberCellContent content = { .is_number = TRUE };

  *(growth != 0 ? &content.text : &content.note) = g_strconcat (is_estimate ? "≈ " : "", text, NULL);
  return ember_cell_content_with_amount (content, unit, (double) growth);
}

static EmberCellContent
fill (gpointer owner, guint position, guint column)
{
  EmberHeapTypes *self = owner;
  const EmberHeapTable *table = self->listing->table;
  const EmberHeapRow *row = row_at (self, position);
  EmberHeapSort sort = layout_of (table)->sorts[column];
  gboolean is_retained = sort == EMBER_HEAP_SORT_RETAINED || sort == EMBER_HEAP_SORT_RETAINED_GROWTH;
  EmberUnit unit = sort == EMBER_HEAP_SORT_COUNT || sort == EMBER_HEAP_SORT_COUNT_GROWTH ? EMBER_UNIT_COUNT
                                                                                         : EMBER_UNIT_BYTES;

  if (sort == EMBER_HEAP_SORT_NAME)
    return fill_name (self, row);
  if (is_retained && !table->has_retained)
    return (EmberCellContent){ NULL, g_strdup ("…"), TRUE };
  if (sort >= EMBER_HEAP_SORT_COUNT_GROWTH)
    return fill_growth (table, unit, ember_heap_row_get_figure (row, sort));
  return ember_cell_content_of_heap_figure (table->side.snapshot, unit,
                                            ember_heap_row_get_figure (row, sort));
}

static void
list_open_rows (EmberHeapTypes *self)
{
  const EmberHeapTable *table = self->listing->table;
  gboolean is_open = TRUE;

  g_ptr_array_set_size (self->rows, 0);
  for (guint i = 0; i < table->rows->len; i++)
    {
      const EmberHeapRow *row = ember_heap_table_row (table, i);

      if (row->symbol == NULL)
        is_open = g_hash_table_contains (self->open_groups, row->name);
      if (row->symbol == NULL || is_open)
        g_ptr_array_add (self->rows, (gpointer) row);
    }
  ember_table_update (self->table, self->rows->len);
}

static void
reveal_focus (EmberHeapTypes *self)
{
  guint32 type = ember_heap_state_get_focus (ember_heap_pane_get_state (self)).type;
  const EmberHeapRow *row =
      type != 0 && is_current (self) ? ember_heap_table_find (self->listing->table, type) : NULL;
  const EmberHeapRow *group = row != NULL ? ember_heap_table_find_group (self->listing->table, row) : NULL;
  guint position = EMBER_NO_ROW;

  if (group != NULL && g_hash_table_add (self->open_groups, g_strdup (group->name)))
    list_open_rows (self);
  g_ptr_array_find (self->rows, row, &position);
  if (type != 0)
    ember_table_reveal (self->table, position);
}

static void
show_listing (gpointer owner, gpointer result, const GError *error)
{
  EmberHeapTypes *self = owner;
  const Layout *layout = layout_of (((EmberHeapListing *) result)->table);
  G_GNUC_UNUSED g_autoptr (EmberHeapListing) previous = NULL;

  ember_table_set_columns (self->table, layout->columns, layout->first_sorted);
  previous = self->listing;
  self->listing = result;
  list_open_rows (self);
  gtk_stack_set_visible_child_name (self->stack, self->rows->len > 0 ? "table" : "empty");
  if (is_current (self) && self->listing->suspect != 0)
    ember_heap_state_suggest (ember_heap_pane_get_state (self), self->listing->suspect);
  reveal_focus (self);
}

static const EmberWork listing_work = { ember_heap_listing_run, show_listing,
                                        (GDestroyNotify) ember_heap_listing_request_free,
                                        (GDestroyNotify) ember_heap_listing_free };

static void
ask_for_listing (EmberHeapTypes *self)
{
  EmberHeapState *state = ember_heap_pane_get_state (self);
  EmberHeapTableOptions options = { .sort = self->sort, .is_reversed = self->is_reversed };

  if (self->lister == NULL || ember_heap_state_get_side (state)->snapshot == NULL)
    return;
  options.grouping = gtk_drop_down_get_selected (self->grouping_chooser);
  options.text = gtk_editable_get_text (self->search_entry);
  options.query = ember_selection_get_query (ember_pane_get_selection (self));
  ember_worker_submit (self->lister, ember_heap_listing_request_new (
                                         state, gtk_drop_down_get_selected (self->subset_chooser), &options));
}

static void
offer_trend (EmberHeapTypes *self, gboolean has_trend)
{
  gboolean is_offered = gtk_string_list_get_string (self->subsets, EMBER_HEAP_LIST_GROWING) != NULL;

  if (has_trend && !is_offered)
    gtk_string_list_append (self->subsets, _ ("Growing every time"));
  if (has_trend || !is_offered)
    return;
  if (gtk_drop_down_get_selected (self->subset_chooser) == EMBER_HEAP_LIST_GROWING)
    gtk_drop_down_set_selected (self->subset_chooser, EMBER_HEAP_LIST_ALL);
  gtk_string_list_remove (self->subsets, EMBER_HEAP_LIST_GROWING);
}

static void
update (EmberHeapPane *pane, EmberHeapChanges changes)
{
  EmberHeapTypes *self = EMBER_HEAP_TYPES (pane);
  EmberHeapState *state = ember_heap_pane_get_state (self);
  gboolean is_compared = ember_heap_state_get_base (state)->snapshot != NULL;

  if (!(changes & EMBER_HEAP_SIDES_CHANGED))
    {
      reveal_focus (self);
      return;
    }
  if (is_compared != self->is_compared)
    {
      self->is_compared = is_compared;
      self->sort = layouts[is_compared].sorts[layouts[is_compared].first_sorted];
      self->is_reversed = FALSE;
    }
  offer_trend (self, ember_heap_state_get_position (state) + 1 >= EMBER_SNAPSHOTS_OF_A_TREND);
  ask_for_listing (self);
}

static void
show_scope (EmberPane *pane)
{
  ask_for_listing (EMBER_HEAP_TYPES (pane));
}

static void
select_row (gpointer owner, guint position)
{
  if (is_current (owner) && row_at (owner, position)->symbol != NULL)
    ember_heap_state_set_focus (ember_heap_pane_get_state (owner),
                                (EmberHeapFocus){ row_at (owner, position)->type, EMBER_NO_NODE });
}

static void
expand_row (gpointer owner, guint position, guint key)
{
  EmberHeapTypes *self = owner;
  const char *name;

  while (key == GDK_KEY_Left && position > 0 && row_at (self, position)->symbol != NULL)
    position--;
  if (row_at (self, position)->symbol != NULL)
    return;
  name = row_at (self, position)->name;
  if (key == GDK_KEY_Left || (key == GDK_KEY_space && g_hash_table_contains (self->open_groups, name)))
    g_hash_table_remove (self->open_groups, name);
  else
    g_hash_table_add (self->open_groups, g_strdup (name));
  list_open_rows (self);
  ember_table_reveal (self->table, position);
}

static void
activate_row (gpointer owner, guint position)
{
  if (row_at (owner, position)->symbol == NULL)
    {
      expand_row (owner, position, GDK_KEY_space);
      return;
    }
  select_row (owner, position);
  gtk_widget_activate_action (owner, "heap.view", "s", "instances");
}

static void
sort_rows (gpointer owner, guint column, gboolean is_reversed)
{
  EmberHeapTypes *self = owner;

  self->sort = layout_of (self->listing->table)->sorts[column];
  self->is_reversed = is_reversed;
  ask_for_listing (self);
}

void
ember_heap_types_start_search (EmberHeapTypes *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
}

static void
attach (EmberPane *pane)
{
  static const EmberTableOwner functions = { fill, select_row, activate_row, sort_rows, expand_row };
  EmberHeapTypes *self = EMBER_HEAP_TYPES (pane);

  ember_table_set_owner (self->table, &functions, self, _ ("Heap types"));
  self->lister = ember_pane_hire (self, &listing_work);
}

static gboolean
ember_heap_types_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (EMBER_HEAP_TYPES (widget)->table));
}

static void
ember_heap_types_dispose (GObject *object)
{
  EMBER_HEAP_TYPES (object)->lister = NULL;
  G_OBJECT_CLASS (ember_heap_types_parent_class)->dispose (object);
}

static void
ember_heap_types_finalize (GObject *object)
{
  EmberHeapTypes *self = EMBER_HEAP_TYPES (object);

  g_ptr_array_unref (self->rows);
  g_hash_table_unref (self->open_groups);
  g_clear_pointer (&self->listing, ember_heap_listing_free);
  G_OBJECT_CLASS (ember_heap_types_parent_class)->finalize (object);
}

static void
ember_heap_types_class_init (EmberHeapTypesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_heap_types_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_heap_types_finalize;
  widget_class->grab_focus = ember_heap_types_grab_focus;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_scope = show_scope;
  EMBER_HEAP_PANE_CLASS (klass)->update = update;

  g_type_ensure (EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-heap-types.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberHeapTypes, search_entry);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapTypes, grouping_chooser);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapTypes, subset_chooser);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapTypes, subsets);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapTypes, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberHeapTypes, table);
  gtk_widget_class_bind_template_callback (widget_class, ask_for_listing);
  gtk_widget_class_bind_template_callback (widget_class, ember_heap_types_grab_focus);
}

static void
ember_heap_types_init (EmberHeapTypes *self)
{
  self->rows = g_ptr_array_new ();
  self->open_groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->sort = EMBER_HEAP_SORT_RETAINED;
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_stack_conceal_hidden_pages (self->stack);
}
