#pragma once

#include <adwaita.h>

#include "findings/ember-finding.h"

/* One finding in a list. It can be activated if the finding has evidence. */
#define EMBER_TYPE_FINDING_ROW (ember_finding_row_get_type ())
G_DECLARE_FINAL_TYPE (EmberFindingRow, ember_finding_row, EMBER, FINDING_ROW, GtkListBoxRow)

/* Copies what it needs. */
void ember_finding_row_show (EmberFindingRow *self, const EmberFinding *finding, gboolean has_times);

/* Gives @image the icon and the colour of @severity, or those of good health for -1. */
void ember_image_show_severity (GtkImage *image, int severity);
