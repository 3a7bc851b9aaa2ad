#include "ember-row-model.h"

struct _EmberRowModel
{
  GObject parent_instance;
  guint length;
  GHashTable *items; /* by position; made when they are first asked for */
};

static void list_model_iface_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (EmberRowModel,
                               ember_row_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_iface_init))

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return EMBER_ROW_MODEL (model)->length;
}

static gpointer
get_item (GListModel *model, guint position)
{
  EmberRowModel *self = EMBER_ROW_MODEL (model);

  if (position >= self->length)
    return NULL;
  if (!g_hash_table_contains (self->items, GUINT_TO_POINTER (position)))
    g_hash_table_insert (self->items, GUINT_TO_POINTER (position), g_object_new (G_TYPE_OBJECT, NULL));
  return g_object_ref (g_hash_table_lookup (self->items, GUINT_TO_POINTER (position)));
}

static void
list_model_iface_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

void
ember_row_model_set_length (EmberRowModel *self, guint length)
{
  guint kept = MIN (self->length, length);
  guint removed = self->length - kept;

  if (length == self->length)
    return;
  self->length = length;
  g_list_model_items_changed (G_LIST_MODEL (self), kept, removed, length - kept);
}

static void
ember_row_model_finalize (GObject *object)
{
  g_hash_table_unref (EMBER_ROW_MODEL (object)->items);
  G_OBJECT_CLASS (ember_row_model_parent_class)->finalize (object);
}

static void
ember_row_model_class_init (EmberRowModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_row_model_finalize;
}

static void
ember_row_model_init (EmberRowModel *self)
{
  self->items = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
}
