#include "ember-namespace-tree.h"

#include <glib/gi18n.h>

#include "ember-cell.h"
#include "ember-filter.h"
#include "ember-format.h"
#include "ember-glossary-work.h"

#define ROW_LIMIT 200
#define SMALLEST_SHARE 0.001
#define INDENT 18

struct _EmberNamespaceTree
{
  EmberPane parent_instance;
  GtkBox *rows;
  GtkCheckButton *drop_button;
  GtkLabel *remainder;
  EmberWorker *glossarist;
  GPtrArray *checks; /* each has its namespace as the data "name" */
};

G_DEFINE_FINAL_TYPE (EmberNamespaceTree, ember_namespace_tree, EMBER_TYPE_PANE)

/* Returns: the position of the term that is on and folds or drops just @name, or -1. */
static int
find_term (EmberNamespaceTree *self, const char *name)
{
  const EmberFilter *filter = ember_selection_get_query (ember_pane_get_selection (self))->filter;
  g_autofree char *folding = ember_term_spell (EMBER_TERM_FOLD, EMBER_SUBJECT_NAMESPACE, name);
  g_autofree char *dropping = ember_term_spell (EMBER_TERM_DROP, EMBER_SUBJECT_NAMESPACE, name);

  for (guint i = 0; i < ember_filter_count (filter); i++)
    if (ember_filter_is_on (filter, i) &&
        g_strv_contains ((const char *[]){ folding, dropping, NULL },
                         ((const EmberTerm *) g_ptr_array_index (filter->terms, i))->text))
      return (int) i;
  return -1;
}

static void
on_toggled (EmberNamespaceTree *self, GtkCheckButton *check)
{
  const char *name = g_object_get_data (G_OBJECT (check), "name");
  int position = find_term (self, name);
  g_autofree char *term =
      ember_term_spell (gtk_check_button_get_active (self->drop_button) ? EMBER_TERM_DROP : EMBER_TERM_FOLD,
                        EMBER_SUBJECT_NAMESPACE, name);

  if (position >= 0)
    gtk_widget_activate_action (GTK_WIDGET (self), "trace.remove-term", "u", position);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "trace.filter", "s", term);
}

/* A namespace goes with the one that it is in. */
static void
show_scope (EmberPane *pane)
{
  EmberNamespaceTree *self = EMBER_NAMESPACE_TREE (pane);
  guint unticked_depth = G_MAXUINT;

  for (guint i = 0; i < self->checks->len; i++)
    {
      gpointer check = g_ptr_array_index (self->checks, i);
      guint depth = gtk_widget_get_margin_start (check) / INDENT;
      gboolean is_inherited = depth > unticked_depth;

      if (!is_inherited)
        unticked_depth = find_term (self, g_object_get_data (check, "name")) >= 0 ? depth : G_MAXUINT;
      g_signal_handlers_block_by_func (check, on_toggled, self);
      gtk_check_button_set_active (check, unticked_depth == G_MAXUINT);
      g_signal_handlers_unblock_by_func (check, on_toggled, self);
      gtk_widget_set_sensitive (gtk_widget_get_parent (check), !is_inherited);
    }
}

static void
append_row (EmberNamespaceTree *self, const EmberGlossaryEntry *entry)
{
  g_autofree char *term = ember_term_spell (EMBER_TERM_KEEP, EMBER_SUBJECT_NAMESPACE, entry->name);
  /* Translators: %s is a namespace. */
  g_autofree char *only = g_strdup_printf (_ ("Only Stacks With %s"), entry->name);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", entry->name, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_START, "max-width-chars", 1, "hexpand", TRUE, NULL);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", label, "margin-start",
                                   entry->depth * INDENT, "hexpand", TRUE, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Only"), "tooltip-text", only, "has-frame", FALSE,
                    "action-target", g_variant_new_string (term), "action-name", "trace.filter", NULL);

  if (entry->is_mine)
    gtk_widget_add_css_class (label, "heading");
  gtk_widget_add_css_class (button, "quiet");
  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, entry->name, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, only, -1);
  g_object_set_data_full (G_OBJECT (check), "name", g_strdup (entry->name), g_free);
  g_signal_connect_swapped (check, "toggled", G_CALLBACK (on_toggled), self);
  g_ptr_array_add (self->checks, check);
  gtk_box_append (GTK_BOX (row), check);
  gtk_box_append (GTK_BOX (row), ember_cell_new ((EmberCellContent){ ember_format_share (entry->share), NULL,
                                                                     TRUE, .bar = entry->share }));
  gtk_box_append (GTK_BOX (row), button);
  gtk_box_append (self->rows, row);
}

static void
show_glossary (gpointer owner, gpointer result, const GError *error)
{
  EmberNamespaceTree *self = owner;
  g_autoptr (GArray) glossary = result;
  g_autofree char *remainder = NULL;
  guint n_more = 0;

  g_ptr_array_set_size (self->checks, 0);
  while (gtk_widget_get_first_child (GTK_WIDGET (self->rows)) != NULL)
    gtk_box_remove (self->rows, gtk_widget_get_first_child (GTK_WIDGET (self->rows)));
  for (guint i = 0; i < glossary->len; i++)
    {
      const EmberGlossaryEntry *entry = &g_array_index (glossary, EmberGlossaryEntry, i);

      if (entry->subject == EMBER_SUBJECT_NAMESPACE && entry->share >= SMALLEST_SHARE &&
          self->checks->len < ROW_LIMIT)
        append_row (self, entry);
      else
        n_more += entry->subject == EMBER_SUBJECT_NAMESPACE;
    }
  remainder = g_strdup_printf (
      ngettext ("%u small namespace is not listed", "%u small namespaces are not listed", n_more), n_more);
  gtk_label_set_text (self->remainder, remainder);
  gtk_widget_set_visible (GTK_WIDGET (self->remainder), n_more > 0);
  show_scope (EMBER_PANE (self));
}

static const EmberWork glossing = { ember_glossary_run, show_glossary, (GDestroyNotify) ember_profile_unref,
                                    (GDestroyNotify) g_array_unref };

/* Shares ignore the filter, so rows stay as they are for as long as the tree is in sight. */
static void
on_map (EmberNamespaceTree *self)
{
  ember_worker_submit (self->glossarist, ember_profile_ref (ember_pane_get_profile (self)));
}

static void
attach (EmberPane *pane)
{
  EMBER_NAMESPACE_TREE (pane)->glossarist = ember_pane_hire (pane, &glossing);
}

static void
ember_namespace_tree_finalize (GObject *object)
{
  EmberNamespaceTree *self = EMBER_NAMESPACE_TREE (object);

  g_ptr_array_unref (self->checks);
  G_OBJECT_CLASS (ember_namespace_tree_parent_class)->finalize (object);
}

static void
ember_namespace_tree_class_init (EmberNamespaceTreeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_namespace_tree_finalize;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_scope = show_scope;

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-namespace-tree.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberNamespaceTree, rows);
  gtk_widget_class_bind_template_child (widget_class, EmberNamespaceTree, drop_button);
  gtk_widget_class_bind_template_child (widget_class, EmberNamespaceTree, remainder);
  gtk_widget_class_bind_template_callback (widget_class, on_map);
}

static void
ember_namespace_tree_init (EmberNamespaceTree *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->checks = g_ptr_array_new ();
}
