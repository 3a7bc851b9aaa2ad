#pragma once

#include "ember-pane.h"
#include "ember-process-list.h"

/* The user's processes, .NET first. It reads them anew while it is on screen, and then updates its rows
 * in place, so that none moves under the pointer. With the property "brief" it lists only .NET
 * processes that can be recorded, a click on one records it, and it shows nothing while there is none.
 *
 * Signals: "changed", when the chosen process may have; "activated". */
#define EMBER_TYPE_PROCESS_PICKER (ember_process_picker_get_type ())
G_DECLARE_FINAL_TYPE (EmberProcessPicker, ember_process_picker, EMBER, PROCESS_PICKER, AdwBin)

void ember_process_picker_search (EmberProcessPicker *self, const char *text);

/* Returns: (transfer none) (nullable) */
EmberProcess *ember_process_picker_get_chosen (EmberProcessPicker *self);

/* Lists the processes on a thread. Takes EmberListFlags as its request. */
gpointer ember_list_processes_work (gpointer flags, GCancellable *cancellable, GError **error);
