#include "ember-heap-pane.h"

#include "ember-format.h"

typedef struct
{
  EmberHeapState *state;
  EmberHeapChanges pending;
} EmberHeapPanePrivate;

enum
{
  PROP_STATE = 1
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (EmberHeapPane, ember_heap_pane, EMBER_TYPE_PANE)

static EmberHeapPanePrivate *
private_of (gpointer self)
{
  return ember_heap_pane_get_instance_private (EMBER_HEAP_PANE (self));
}

EmberHeapState *
ember_heap_pane_get_state (gpointer self)
{
  return private_of (self)->state;
}

EmberCellContent
ember_cell_content_of_heap_figure (const EmberHeapSnapshot *snapshot, EmberUnit unit, gint64 value)
{
  g_autofree char *text = ember_format_value (unit, value);
  EmberCellContent content = { g_strconcat (snapshot->flaws & EMBER_HEAP_SAMPLED ? "≈ " : "", text, NULL),
                               .is_number = TRUE };

  if (unit == EMBER_UNIT_BYTES)
    content.bar = (double) value / (double) MAX (snapshot->bytes, 1);
  return ember_cell_content_with_amount (content, unit, (double) value);
}

static void
catch_up (EmberHeapPane *self, EmberHeapChanges changes)
{
  EmberHeapPanePrivate *priv = private_of (self);

  changes |= priv->pending;
  priv->pending = changes;
  if (changes == 0 || !gtk_widget_get_mapped (GTK_WIDGET (self)) ||
      ember_heap_state_get_side (priv->state)->snapshot == NULL)
    return;
  priv->pending = 0;
  EMBER_HEAP_PANE_GET_CLASS (self)->update (self, changes);
}

static void
ember_heap_pane_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ember_heap_pane_parent_class)->map (widget);
  catch_up (EMBER_HEAP_PANE (widget), 0);
}

static void
ember_heap_pane_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  g_set_object (&private_of (object)->state, g_value_get_object (value));
  g_signal_connect_object (private_of (object)->state, "changed", G_CALLBACK (catch_up), object,
                           G_CONNECT_SWAPPED);
}

static void
ember_heap_pane_finalize (GObject *object)
{
  g_clear_object (&private_of (object)->state);
  G_OBJECT_CLASS (ember_heap_pane_parent_class)->finalize (object);
}

static void
ember_heap_pane_class_init (EmberHeapPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = ember_heap_pane_set_property;
  G_OBJECT_CLASS (klass)->finalize = ember_heap_pane_finalize;
  GTK_WIDGET_CLASS (klass)->map = ember_heap_pane_map;
  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_STATE,
                                   g_param_spec_object ("state", NULL, NULL, EMBER_TYPE_HEAP_STATE,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
}

static void
ember_heap_pane_init (EmberHeapPane *self)
{
}
