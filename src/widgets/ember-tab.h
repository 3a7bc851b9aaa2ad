#pragma once

#include "ember-trace-view.h"

/* One file in the window: its progress while it loads, then its views or why it has none.
 * The signal "opened" says that it has views. */
#define EMBER_TYPE_TAB (ember_tab_get_type ())
G_DECLARE_FINAL_TYPE (EmberTab, ember_tab, EMBER, TAB, AdwBin)

EmberTab *ember_tab_new (GFile *file);

/* These are (transfer none). The view is NULL until it has opened. */
GFile *ember_tab_get_file (EmberTab *self);
EmberTraceView *ember_tab_get_view (EmberTab *self);

/* Activates one of the view's actions as soon as there is a view. @parameter is nullable. */
void ember_tab_queue_action (EmberTab *self, const char *name, GVariant *parameter);

/* Stops all of its work, which would otherwise go on for as long as anything holds the widget. */
void ember_tab_close (EmberTab *self);

/* Returns: (transfer full): the name of @file, fit to be shown. */
char *ember_file_dup_title (GFile *file);
