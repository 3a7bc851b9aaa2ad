#pragma once

#include <adwaita.h>

/* What the window shows while no trace is open. */
#define EMBER_TYPE_START_PAGE (ember_start_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberStartPage, ember_start_page, EMBER, START_PAGE, AdwBin)

/* Adds @file to the recent files of the desktop, which the page lists. */
void ember_remember_file (GFile *file);
