#pragma once

#include "ember-pane.h"

/* The Record button, with the running .NET processes in its menu. */
#define EMBER_TYPE_RECORD_MENU (ember_record_menu_get_type ())
G_DECLARE_FINAL_TYPE (EmberRecordMenu, ember_record_menu, EMBER, RECORD_MENU, AdwBin)

/* Gives the window of @self the actions with the prefix "record". Call once. */
void ember_record_menu_install_actions (EmberRecordMenu *self);
