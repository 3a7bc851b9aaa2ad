#include "ember-object-list.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-table.h"
#include "heap/ember-heap-objects.h"
#include "heap/ember-retention-words.h"

#define OBJECT_LIMIT 10000

/* A request, and with its objects the result. */
typedef struct
{
  EmberHeapSide side;
  EmberHeapObjectKind kind;
  guint32 subject;
  GArray *objects;
  guint n_found;
} List;

struct _EmberObjectList
{
  EmberHeapPane parent_instance;
  GtkLabel *title_label;
  EmberTable *table;
  EmberHeapObjectKind kind;
  EmberWorker *lister;
  List *list;
};

enum
{
  PROP_KIND = 1
};

enum
{
  COLUMN_OBJECT,
  COLUMN_SIZE,
  COLUMN_RETAINED
};

G_DEFINE_FINAL_TYPE (EmberObjectList, ember_object_list, EMBER_TYPE_HEAP_PANE)

static const char *const names[] = { [EMBER_OBJECTS_OF_TYPE] = N_ ("Instances"),
                                     [EMBER_OBJECTS_REFERRERS] = N_ ("Referrers"),
                                     [EMBER_OBJECTS_REFERENCES] = N_ ("References") };

static List *
list_new (const EmberHeapSide *side, EmberHeapObjectKind kind, guint32 subject)
{
  List list = { ember_heap_side_copy (side), kind, subject };

  return g_memdup2 (&list, sizeof list);
}

static void
list_free (gpointer data)
{
  List *list = data;

  g_clear_pointer (&list->objects, g_array_unref);
  ember_heap_side_clear (&list->side);
  g_free (list);
}

static gpointer
make_list (gpointer data, GCancellable *cancellable, GError **error)
{
  const List *request = data;
  List *list = list_new (&request->side, request->kind, request->subject);

  list->objects =
      ember_heap_list_objects (list->side.heap, list->kind, list->subject, OBJECT_LIMIT, &list->n_found);
  return list;
}

static EmberHeapObject
object_at (EmberObjectList *self, guint row)
{
  return g_array_index (self->list->objects, EmberHeapObject, row);
}

static EmberCellContent
fill (gpointer owner, guint row, guint column)
{
  const EmberHeap *heap = EMBER_OBJECT_LIST (owner)->list->side.heap;
  EmberHeapObject object = object_at (owner, row);
  const EmberHeapType *type = ember_heap_type_of (heap, object.node);

  if (type->root != EMBER_ROOT_NONE)
    return column == COLUMN_OBJECT ? (EmberCellContent){ ember_heap_type_dup_title (type),
                                                         g_strdup (_ ("Root")), .is_bold = TRUE }
                                   : (EmberCellContent){ 0 };
  if (column == COLUMN_OBJECT)
    return (EmberCellContent){ ember_heap_dup_reference_title (heap, object.field, type),
                               ember_heap_dup_address (heap, object.node),
                               .is_bold = type->symbol.owner == EMBER_OWNER_MINE, .symbol = &type->symbol };
  if (column == COLUMN_RETAINED && !ember_heap_is_reachable (heap, object.node))
    return (EmberCellContent){ NULL, g_strdup (_ ("unreachable")), TRUE };
  return ember_cell_content_of_heap_figure (heap->snapshot, EMBER_UNIT_BYTES,
                                            column == COLUMN_SIZE ? (gint64) heap->graph.size[object.node]
                                                                  : heap->retained[object.node]);
}

static EmberHeapFocus
focus_at (EmberObjectList *self, guint row)
{
  guint32 node = object_at (self, row).node;

  return (EmberHeapFocus){ self->list->side.heap->graph.type[node], node };
}

static void
select_row (gpointer owner, guint row)
{
  if (EMBER_OBJECT_LIST (owner)->kind == EMBER_OBJECTS_OF_TYPE)
    ember_heap_state_set_focus (ember_heap_pane_get_state (owner), focus_at (owner, row));
}

static void
activate_row (gpointer owner, guint row)
{
  EmberObjectList *self = owner;

  if (!ember_heap_is_object (self->list->side.heap, object_at (self, row).node))
    return;
  ember_heap_state_visit (ember_heap_pane_get_state (self), focus_at (self, row));
  if (self->kind == EMBER_OBJECTS_OF_TYPE)
    gtk_widget_activate_action (owner, "heap.view", "s", "retention");
}

static void
reveal_focus (EmberObjectList *self)
{
  guint32 node = ember_heap_state_get_focus (ember_heap_pane_get_state (self)).node;
  guint row = 0;

  if (self->kind != EMBER_OBJECTS_OF_TYPE)
    return;
  while (row < self->list->objects->len && object_at (self, row).node != node)
    row++;
  ember_table_reveal (self->table, row < self->list->objects->len ? row : EMBER_NO_ROW);
}

static char *
dup_title (EmberObjectList *self)
{
  const char *name = _ (names[self->kind]);
  g_autofree char *found = ember_format_count (self->list != NULL ? self->list->n_found : 0);
  g_autofree char *limit = ember_format_count (OBJECT_LIMIT);

  if (self->list == NULL)
    return self->kind == EMBER_OBJECTS_OF_TYPE ? g_strdup (name)
                                               : g_strdup_printf (_ ("%s: choose an instance"), name);
  if (self->list->n_found > OBJECT_LIMIT)
    /* Translators: such as "Instances: the 10,000 of 200,000 that retain most". */
    return g_strdup_printf (_ ("%s: the %s of %s that retain most"), name, limit, found);
  return g_strdup_printf (_ ("%s: %s"), name, found);
}

static void
show_list (gpointer owner, gpointer list, const GError *error)
{
  EmberObjectList *self = owner;
  List *previous = self->list;
  gboolean had_focus = (gtk_widget_get_state_flags (owner) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  g_autofree char *title = NULL;

  self->list = list;
  title = dup_title (self);
  gtk_label_set_text (self->title_label, title);
  ember_table_update (self->table, list != NULL ? self->list->objects->len : 0);
  ember_table_scroll_to (self->table, 0);
  g_clear_pointer (&previous, list_free);
  if (list != NULL)
    reveal_focus (self);
  if (had_focus)
    gtk_widget_grab_focus (owner);
}

static const EmberWork listing = { make_list, show_list, list_free, list_free };

static void
update (EmberHeapPane *pane, EmberHeapChanges changes)
{
  EmberObjectList *self = EMBER_OBJECT_LIST (pane);
  const EmberHeapSide *side = ember_heap_state_get_side (ember_heap_pane_get_state (self));
  EmberHeapFocus focus = ember_heap_state_get_focus (ember_heap_pane_get_state (self));
  guint32 subject = self->kind == EMBER_OBJECTS_OF_TYPE ? focus.type : focus.node;

  ember_worker_cancel (self->lister);
  if (side->heap == NULL || focus.type == 0 || subject == EMBER_NO_NODE)
    show_list (self, NULL, NULL);
  else if (self->list != NULL && self->list->side.heap == side->heap && self->list->subject == subject)
    reveal_focus (self);
  else
    ember_worker_submit (self->lister, list_new (side, self->kind, subject));
}

static void
attach (EmberPane *pane)
{
  static const EmberTableOwner functions = { fill, select_row, activate_row };
  static const EmberColumn columns[] = { { N_ ("Object") },
                                         { N_ ("Own size"), 9, EMBER_COLUMN_NUMBERS },
                                         { N_ ("Retained"), 10, EMBER_COLUMN_NUMBERS },
                                         { NULL } };
  EmberObjectList *self = EMBER_OBJECT_LIST (pane);

  ember_table_set_owner (self->table, &functions, self, _ (names[self->kind]));
  ember_table_set_columns (self->table, columns, 0);
  self->lister = ember_pane_hire (self, &listing);
}

static gboolean
ember_object_list_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (EMBER_OBJECT_LIST (widget)->table));
}

static void
ember_object_list_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EMBER_OBJECT_LIST (object)->kind = g_value_get_uint (value);
}

static void
ember_object_list_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_OBJECT_LIST (object)->list, list_free);
  G_OBJECT_CLASS (ember_object_list_parent_class)->finalize (object);
}

static void
ember_object_list_class_init (EmberObjectListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = ember_object_list_set_property;
  G_OBJECT_CLASS (klass)->finalize = ember_object_list_finalize;
  widget_class->grab_focus = ember_object_list_grab_focus;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_HEAP_PANE_CLASS (klass)->update = update;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_KIND,
      g_param_spec_uint ("kind", NULL, NULL, EMBER_OBJECTS_OF_TYPE, EMBER_OBJECTS_REFERENCES,
                         EMBER_OBJECTS_OF_TYPE,
                         G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));

  g_type_ensure (EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-object-list.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberObjectList, title_label);
  gtk_widget_class_bind_template_child (widget_class, EmberObjectList, table);
}

static void
ember_object_list_init (EmberObjectList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
