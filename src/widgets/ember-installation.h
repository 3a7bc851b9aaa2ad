#pragma once

#include <gtk/gtk.h>

/* What is installed beside the program, or lies in its build folder. It is found from where the
 * program is, so that any prefix will do. */

void ember_bind_translations (void);

/* Returns: (transfer none) */
GSettings *ember_get_settings (void);

/* Opens a page of the manual, such as "index". */
void ember_show_help (GtkWidget *widget, const char *page);
