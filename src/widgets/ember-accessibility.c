#include "ember-accessibility.h"

#include <glib/gi18n.h>

static void
conceal_unless_mapped (GtkWidget *widget)
{
  gtk_accessible_update_state (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_STATE_HIDDEN,
                               !gtk_widget_get_mapped (widget), -1);
}

void
ember_conceal_while_unmapped (GtkWidget *widget)
{
  g_signal_connect_after (widget, "map", G_CALLBACK (conceal_unless_mapped), NULL);
  g_signal_connect_after (widget, "unmap", G_CALLBACK (conceal_unless_mapped), NULL);
  conceal_unless_mapped (widget);
}

void
ember_stack_conceal_hidden_pages (gpointer stack)
{
  for (GtkWidget *page = gtk_widget_get_first_child (stack); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    ember_conceal_while_unmapped (page);
}

void
ember_name_close_button (gpointer bar)
{
  if (GTK_IS_BUTTON (bar) && gtk_widget_has_css_class (bar, "close"))
    gtk_accessible_update_property (bar, GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Close"), -1);
  for (GtkWidget *child = gtk_widget_get_first_child (bar); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    ember_name_close_button (child);
}
