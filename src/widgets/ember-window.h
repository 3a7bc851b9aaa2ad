#pragma once

#include <adwaita.h>

#define EMBER_EXAMPLE_URI "resource:///io/github/emberline/Emberline/example.nettrace"

#define EMBER_TYPE_WINDOW (ember_window_get_type ())
G_DECLARE_FINAL_TYPE (EmberWindow, ember_window, EMBER, WINDOW, AdwApplicationWindow)

/* Opens @file in a new tab. */
void ember_window_open (EmberWindow *self, GFile *file);
void ember_window_open_with_baseline (EmberWindow *self, GFile *file, GFile *baseline);

/* Opens a tab for each, and offers to compare a pair. */
void ember_window_open_all (EmberWindow *self, GFile **files, guint n_files);

/* Adds and selects a tab that shows something other than a file. Returns: (transfer none) */
AdwTabPage *ember_window_add_page (EmberWindow *self, GtkWidget *child, const char *title);

/* Takes over @toast. For plain text there is ember_show_toast(). */
void ember_window_add_toast (EmberWindow *self, AdwToast *toast);

/* Does nothing if it has gone already. */
void ember_window_dismiss_toast (EmberWindow *self, AdwToast *toast);

/* Returns: (transfer none): the window that @widget is in, or that its dialog belongs to. */
EmberWindow *ember_window_find (gpointer widget);

/* Returns: (transfer none): an EmberRecordBar. */
GtkWidget *ember_window_get_record_bar (EmberWindow *self);
