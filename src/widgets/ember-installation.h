#pragma once

#include <gtk/gtk.h>

/* The settings and the manual that are installed with the window. */

/* Returns: (transfer none) */
GSettings *ember_get_settings (void);

/* Opens a page of the manual, such as "index". */
void ember_show_help (GtkWidget *widget, const char *page);
