#include "ember-filter-set-list.h"

#include <glib/gi18n.h>

#include "ember-filter-sets.h"
#include "ember-filter.h"
#include "ember-window.h"

struct _EmberFilterSetList
{
  EmberPane parent_instance;
  GtkBox *rows;
  GtkEditable *name_entry;
};

G_DEFINE_FINAL_TYPE (EmberFilterSetList, ember_filter_set_list, EMBER_TYPE_PANE)

static void
append_row (EmberFilterSetList *self, const char *name, const char *terms)
{
  /* Translators: %s is the name of a saved filter. */
  g_autofree char *deletion = g_strdup_printf (_ ("Delete “%s”"), name);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
  GtkWidget *apply = g_object_new (GTK_TYPE_BUTTON, "child", label, "hexpand", TRUE, "has-frame", FALSE,
                                   "tooltip-text", terms, "action-target", g_variant_new_string (terms),
                                   "action-name", "trace.filter", NULL);
  GtkWidget *delete = g_object_new (
      GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "has-frame", FALSE, "tooltip-text", deletion,
      "action-target", g_variant_new ("(ss)", name, terms), "action-name", "trace.delete-filter-set", NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (apply), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (delete), GTK_ACCESSIBLE_PROPERTY_LABEL, deletion, -1);
  gtk_box_append (GTK_BOX (row), apply);
  gtk_box_append (GTK_BOX (row), delete);
  gtk_box_append (self->rows, row);
}

static void
show_sets (EmberFilterSetList *self)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) sets = ember_filter_sets_list (&error);

  while (gtk_widget_get_first_child (GTK_WIDGET (self->rows)) != NULL)
    gtk_box_remove (self->rows, gtk_widget_get_first_child (GTK_WIDGET (self->rows)));
  if (sets == NULL)
    ember_show_toast (self, error->message);
  for (char **set = sets; set != NULL && *set != NULL; set += 2)
    append_row (self, set[0], set[1]);
}

static gboolean
store (EmberFilterSetList *self, const char *name, const char *terms)
{
  g_autoptr (GError) error = NULL;

  if (!ember_filter_set_save (name, terms, &error))
    ember_show_toast (self, error->message);
  show_sets (self);
  return error == NULL;
}

static void
on_save (EmberFilterSetList *self)
{
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->name_entry)));
  g_autofree char *terms =
      ember_filter_dup_text (ember_selection_get_query (ember_pane_get_selection (self))->filter, FALSE);

  if (name[0] != '\0' && store (self, name, terms))
    gtk_editable_set_text (self->name_entry, "");
}

static void
on_save_action (GSimpleAction *action, GVariant *set, gpointer self)
{
  const char *name;
  const char *terms;

  g_variant_get (set, "(&s&s)", &name, &terms);
  store (self, name, terms);
}

static void
on_delete_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GVariant) set = g_variant_ref (parameter); /* its button is about to go */
  const char *name;
  AdwToast *toast;

  g_variant_get (set, "(&s&s)", &name, NULL);
  if (!store (self, name, NULL))
    return;
  toast = adw_toast_new (_ ("Saved filter deleted"));
  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_action_name (toast, "trace.save-filter-set");
  adw_toast_set_action_target_value (toast, set);
  ember_window_add_toast (EMBER_WINDOW (gtk_widget_get_root (self)), toast);
}

static void
show_scope (EmberPane *pane)
{
  gtk_widget_set_sensitive (GTK_WIDGET (EMBER_FILTER_SET_LIST (pane)->name_entry),
                            ember_selection_get_query (ember_pane_get_selection (pane))->filter != NULL);
}

static void
attach (EmberPane *pane)
{
  static const GActionEntry entries[] = { { "save-filter-set", on_save_action, "(ss)" },
                                          { "delete-filter-set", on_delete_action, "(ss)" } };

  ember_pane_add_actions (pane, entries, G_N_ELEMENTS (entries));
}

static void
ember_filter_set_list_class_init (EmberFilterSetListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_scope = show_scope;

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-filter-set-list.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberFilterSetList, rows);
  gtk_widget_class_bind_template_child (widget_class, EmberFilterSetList, name_entry);
  gtk_widget_class_bind_template_callback (widget_class, show_sets);
  gtk_widget_class_bind_template_callback (widget_class, on_save);
}

static void
ember_filter_set_list_init (EmberFilterSetList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
