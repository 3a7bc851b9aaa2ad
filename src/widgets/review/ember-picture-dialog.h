#pragma once

#include "ember-pane.h"

/* Previews a picture of a tab, lets the user draw on it, and copies or saves it. */
#define EMBER_TYPE_PICTURE_DIALOG (ember_picture_dialog_get_type ())
G_DECLARE_FINAL_TYPE (EmberPictureDialog, ember_picture_dialog, EMBER, PICTURE_DIALOG, AdwWindow)

void ember_picture_dialog_present (EmberPane *pane);
