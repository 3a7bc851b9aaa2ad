#pragma once

#include <adwaita.h>

#define EMBER_EXAMPLE_URI "resource:///io/github/emberline/Emberline/example.nettrace"

#define EMBER_TYPE_WINDOW (ember_window_get_type ())
G_DECLARE_FINAL_TYPE (EmberWindow, ember_window, EMBER, WINDOW, AdwApplicationWindow)

/* Opens @file in a new tab. */
void ember_window_open (EmberWindow *self, GFile *file);
