#pragma once

#include <gio/gio.h>

#include "ember-elf.h"

/* Looks for the files that hold one recording's names, where ember-symbol-search.h says to and in
 * the usual places. A file with another build id is never returned. For one thread; all of it blocks. */
typedef struct _EmberFileFinder EmberFileFinder;

/* All are nullable. Some files are looked for beside @recording, and all first under @root. */
EmberFileFinder *ember_file_finder_new (GFile *recording, const char *root, GCancellable *cancellable);
void ember_file_finder_free (EmberFileFinder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFileFinder, ember_file_finder_free)

/* All of these return (transfer full) (nullable). @path is as recorded, and @build_id may be empty. */

/* @refused is set to the first file that had the wrong id, if it is still NULL. */
EmberElf *
ember_file_finder_find_binary (EmberFileFinder *self, const char *path, const char *build_id, char **refused);
/* @binary is nullable. */
EmberElf *ember_file_finder_find_debug_file (EmberFileFinder *self,
                                             const char *path,
                                             const char *build_id,
                                             const EmberElf *binary,
                                             char **refused);
/* The file that dwz moves shared DWARF into, which @debug_file calls @link. */
EmberElf *ember_file_finder_find_supplement (EmberFileFinder *self,
                                             const EmberElf *debug_file,
                                             const char *link,
                                             const char *build_id);

char *ember_file_finder_find_perf_map (EmberFileFinder *self, guint32 pid);
/* The running kernel's list will do only if @build_id is its own, or it is empty and @release is. */
char *ember_file_finder_find_kallsyms (EmberFileFinder *self, const char *build_id, const char *release);

/* Among the paths tried, it says that a server was asked in vain, and may answer another time. */
#define EMBER_FAILED_DOWNLOAD "debuginfod"

/* Returns: (transfer none): the set of paths that have been tried. */
GHashTable *ember_file_finder_get_tried (const EmberFileFinder *self);
