#include "ember-retention-pane.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-table.h"
#include "heap/ember-retention-words.h"

#define OUTLINED_PATHS 1000

/* A row of the outline: a path's heading, or one of its steps. */
typedef struct
{
  const EmberHeapPath *path;
  const EmberHeapStep *step; /* NULL for the heading */
} Line;

struct _EmberRetentionPane
{
  EmberHeapPane parent_instance;
  GtkLabel *sentence_label;
  GtkLabel *advice_label;
  GtkStack *stack;
  GtkToggleButton *outline_button;
  EmberRetentionGraph *graph;
  EmberTable *outline;

  EmberWorker *tracer;
  EmberRetention *retention;
  GArray *lines;
};

G_DEFINE_FINAL_TYPE (EmberRetentionPane, ember_retention_pane, EMBER_TYPE_HEAP_PANE)

EmberRetentionGraph *
ember_retention_pane_get_graph (EmberRetentionPane *self)
{
  return self->graph;
}

static EmberCellContent
fill (gpointer owner, guint row, guint column)
{
  EmberRetentionPane *self = owner;
  Line line = g_array_index (self->lines, Line, row);
  const EmberHeapType *type = line.step != NULL ? ember_retention_type_of (self->retention, line.step) : NULL;

  if (type == NULL)
    return (EmberCellContent){ ember_retention_dup_path_sentence (self->retention, line.path),
                               .is_bold = TRUE };
  return (EmberCellContent){ ember_retention_dup_step_title (self->retention, line.step),
                             ember_retention_dup_step_caption (self->retention, line.step),
                             .symbol = type->root == EMBER_ROOT_NONE ? &type->symbol : NULL,
                             .expander = EMBER_EXPANDER_LEAF };
}

static void
select_row (gpointer owner, guint row)
{
}

static void
activate_row (gpointer owner, guint row)
{
  EmberRetentionPane *self = owner;
  const EmberHeapStep *step = g_array_index (self->lines, Line, row).step;

  if (step != NULL && ember_retention_type_of (self->retention, step)->root == EMBER_ROOT_NONE)
    gtk_widget_activate_action (owner, "heap.list-instances", "u", step->type);
}

static void
list_lines (EmberRetentionPane *self)
{
  g_array_set_size (self->lines, 0);
  for (guint i = 0; self->retention != NULL && i < MIN (self->retention->paths->len, OUTLINED_PATHS); i++)
    {
      const EmberHeapPath *path = ember_retention_path (self->retention, i);
      g_autoptr (GPtrArray) steps = ember_retention_list_steps (self->retention, path);

      g_array_append_vals (self->lines, &(Line){ path }, 1);
      for (guint position = 0; position < steps->len; position++)
        g_array_append_vals (self->lines, &(Line){ path, steps->pdata[position] }, 1);
    }
  ember_table_update (self->outline, self->lines->len);
}

/* Takes over @retention, which is nullable. */
static void
show (EmberRetentionPane *self, EmberRetention *retention, const char *sentence, const char *advice)
{
  G_GNUC_UNUSED g_autoptr (EmberRetention) previous = self->retention;

  self->retention = retention;
  gtk_label_set_text (self->sentence_label, sentence);
  gtk_label_set_text (self->advice_label, advice);
  gtk_widget_set_visible (GTK_WIDGET (self->advice_label), advice[0] != '\0');
  ember_retention_graph_show (self->graph, retention);
  list_lines (self);
}

static gpointer
trace_paths (gpointer request, GCancellable *cancellable, GError **error)
{
  const EmberHeapSubject *subject = request;

  return ember_retention_new (&subject->side, &subject->base, subject->focus.type, subject->focus.node);
}

static void
on_traced (gpointer owner, gpointer retention, const GError *error)
{
  g_autofree char *sentence = ember_retention_dup_sentence (retention);
  g_autofree char *advice = ember_retention_dup_advice (retention);

  show (owner, retention, sentence, advice);
}

static const EmberWork tracing = { trace_paths, on_traced, (GDestroyNotify) ember_heap_subject_free,
                                   (GDestroyNotify) ember_retention_unref };

static void
update (EmberHeapPane *pane, EmberHeapChanges changes)
{
  EmberRetentionPane *self = EMBER_RETENTION_PANE (pane);
  EmberHeapState *state = ember_heap_pane_get_state (self);
  const GError *error = ember_heap_state_get_error (state);

  ember_worker_cancel (self->tracer);
  if (error != NULL)
    show (self, NULL, _ ("The references could not be read."), error->message);
  else if (ember_heap_state_get_side (state)->heap == NULL)
    show (self, NULL, _ ("Working out what holds what…"), "");
  else if (ember_heap_state_get_focus (state).type == 0)
    show (self, NULL, _ ("Choose a type that is in this snapshot, to see why it is alive."), "");
  else
    ember_worker_submit (self->tracer, ember_heap_state_dup_subject (state));
}

static gboolean
ember_retention_pane_grab_focus (GtkWidget *widget)
{
  EmberRetentionPane *self = EMBER_RETENTION_PANE (widget);

  return gtk_widget_grab_focus (gtk_toggle_button_get_active (self->outline_button)
                                    ? GTK_WIDGET (self->outline)
                                    : GTK_WIDGET (self->graph));
}

static void
on_outline_toggled (EmberRetentionPane *self)
{
  gtk_stack_set_visible_child_name (
      self->stack, gtk_toggle_button_get_active (self->outline_button) ? "outline" : "graph");
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_toggle_outline (GtkWidget *widget, const char *name, GVariant *parameter)
{
  GtkToggleButton *button = EMBER_RETENTION_PANE (widget)->outline_button;

  gtk_toggle_button_set_active (button, !gtk_toggle_button_get_active (button));
}

static void
attach (EmberPane *pane)
{
  static const EmberTableOwner functions = { fill, select_row, activate_row };
  static const EmberColumn columns[] = { { N_ ("Paths, from the root down") }, { NULL } };
  EmberRetentionPane *self = EMBER_RETENTION_PANE (pane);

  ember_table_set_owner (self->outline, &functions, self, _ ("Retention outline"));
  ember_table_set_columns (self->outline, columns, 0);
  self->tracer = ember_pane_hire (self, &tracing);
}

static void
ember_retention_pane_finalize (GObject *object)
{
  EmberRetentionPane *self = EMBER_RETENTION_PANE (object);

  g_array_unref (self->lines);
  g_clear_pointer (&self->retention, ember_retention_unref);
  G_OBJECT_CLASS (ember_retention_pane_parent_class)->finalize (object);
}

static void
ember_retention_pane_class_init (EmberRetentionPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_retention_pane_finalize;
  widget_class->grab_focus = ember_retention_pane_grab_focus;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_HEAP_PANE_CLASS (klass)->update = update;

  g_type_ensure (EMBER_TYPE_RETENTION_GRAPH);
  g_type_ensure (EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-retention-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberRetentionPane, sentence_label);
  gtk_widget_class_bind_template_child (widget_class, EmberRetentionPane, advice_label);
  gtk_widget_class_bind_template_child (widget_class, EmberRetentionPane, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberRetentionPane, outline_button);
  gtk_widget_class_bind_template_child (widget_class, EmberRetentionPane, graph);
  gtk_widget_class_bind_template_child (widget_class, EmberRetentionPane, outline);
  gtk_widget_class_bind_template_callback (widget_class, on_outline_toggled);
  gtk_widget_class_install_action (widget_class, "retention.outline", NULL, on_toggle_outline);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_o, 0, "retention.outline", NULL);
}

static void
ember_retention_pane_init (EmberRetentionPane *self)
{
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_stack_conceal_hidden_pages (self->stack);
}
