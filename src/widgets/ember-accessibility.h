#pragma once

#include <gtk/gtk.h>

/* GTK 4.8 offers the hidden pages of a stack to screen readers as if they were on screen. This
 * hides each child that @stack has now from them while it is not. */
void ember_stack_conceal_hidden_pages (gpointer stack);
void ember_conceal_while_unmapped (GtkWidget *widget);

/* For an info bar or a search bar, whose button GTK leaves without a name. */
void ember_name_close_button (gpointer bar);
