#pragma once

#include <glib.h>

/* Where this machine keeps the binaries that recordings name, and their debug files. It is one
 * setting for the whole process, as the environment is. Any thread may read or replace it. */
typedef struct
{
  char *symfs;         /* stands for the root of the recorded machine; nullable */
  GStrv debug_folders; /* nullable */
  char *kallsyms;      /* nullable */
  gboolean uses_debuginfod;
} EmberSymbolSearch;

/* Returns: (transfer full): a copy of the setting, with absolute paths and `debug_folders` not NULL. */
EmberSymbolSearch ember_symbol_search_get (void);
void ember_symbol_search_set (const EmberSymbolSearch *search);
void ember_symbol_search_add_folder (EmberSymbolSearch *self, const char *path);
void ember_symbol_search_clear (EmberSymbolSearch *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberSymbolSearch, ember_symbol_search_clear)

/* Returns: (transfer full): a text that changes whenever the setting does. */
char *ember_symbol_search_dup_key (void);

/* Returns: (transfer full): --symfs, --debug-dir, --kallsyms and --debuginfod, which change the setting. */
GOptionGroup *ember_symbol_search_options_new (void);
