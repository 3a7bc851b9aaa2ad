#pragma once

#include "ember-document.h"
#include "ember-window.h"

/* Lists a trace's native modules, those that lack symbols first, and sets where to look for them. */
#define EMBER_TYPE_SYMBOLS_DIALOG (ember_symbols_dialog_get_type ())
G_DECLARE_FINAL_TYPE (EmberSymbolsDialog, ember_symbols_dialog, EMBER, SYMBOLS_DIALOG, AdwWindow)

/* @document is that of the selected tab of @window. */
void ember_symbols_dialog_present (EmberWindow *window, EmberDocument *document);
