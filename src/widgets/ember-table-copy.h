#pragma once

#include "ember-table.h"

/* Gives tables the actions "table.copy-markdown", "table.copy-csv" and "table.save-csv". */
void ember_table_class_install_copying (GtkWidgetClass *widget_class);
