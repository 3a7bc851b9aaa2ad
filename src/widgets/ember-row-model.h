#pragma once

#include <gio/gio.h>

/* A list whose items mean nothing but "row i". When a table's data changes its cells are refilled,
 * where a model of real items would have GTK rebuild every row in sight. */
#define EMBER_TYPE_ROW_MODEL (ember_row_model_get_type ())
G_DECLARE_FINAL_TYPE (EmberRowModel, ember_row_model, EMBER, ROW_MODEL, GObject)

void ember_row_model_set_length (EmberRowModel *self, guint length);
