#pragma once

#include <gtk/gtk.h>

/* Asks for one or more traces, and activates @action on @widget with their URIs, of type "as". */
void ember_choose_traces (GtkWidget *widget, const char *title, const char *action);
