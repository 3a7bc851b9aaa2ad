#pragma once

#include "ember-pane.h"

/* Asks what to record, and how. */
#define EMBER_TYPE_RECORD_DIALOG (ember_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (EmberRecordDialog, ember_record_dialog, EMBER, RECORD_DIALOG, AdwWindow)

/* With @launches it asks for a command, and otherwise for a process. */
void ember_record_dialog_present (GtkWidget *widget, gboolean launches);
