#include "ember-file-finder.h"

#include <elf.h>
#include <sys/utsname.h>

#include "ember-debuginfod.h"
#include "ember-reader.h"
#include "ember-symbol-search.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

struct _EmberFileFinder
{
  EmberSymbolSearch search;
  char *root;             /* nullable */
  char *recording_folder; /* nullable */
  char *recording_name;
  char *perf_cache;
  GPtrArray *debug_roots;
  GHashTable *tried;
  GCancellable *cancellable;
};

/* One search for an ELF file. Once it has found what it wants, further tries do nothing. */
typedef struct
{
  EmberFileFinder *finder;
  const char *build_id;
  const guint32 *checksum; /* what tells a debug file that has no build id; nullable */
  gboolean wants_dwarf;
  EmberElf *found;
  char **refused; /* nullable */
} Hunt;

EmberFileFinder *
ember_file_finder_new (GFile *recording, const char *root, GCancellable *cancellable)
{
  EmberFileFinder *self = g_new0 (EmberFileFinder, 1);
  const char *path = recording != NULL ? g_file_peek_path (recording) : NULL;

  self->search = ember_symbol_search_get ();
  self->root = g_strdup (root);
  self->recording_folder = path != NULL ? g_path_get_dirname (path) : NULL;
  self->recording_name = g_path_get_basename (path != NULL ? path : "perf.data");
  self->perf_cache = g_build_filename (g_get_home_dir (), ".debug", NULL);
  self->tried = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->debug_roots = g_ptr_array_new_with_free_func (g_free);
  for (char **folder = self->search.debug_folders; *folder != NULL; folder++)
    g_ptr_array_add (self->debug_roots, g_strdup (*folder));
  if (root != NULL)
    g_ptr_array_add (self->debug_roots, g_build_filename (root, SYSTEM_DEBUG_FOLDER, NULL));
  if (self->search.symfs != NULL)
    g_ptr_array_add (self->debug_roots, g_build_filename (self->search.symfs, SYSTEM_DEBUG_FOLDER, NULL));
  g_ptr_array_add (self->debug_roots, g_strdup (SYSTEM_DEBUG_FOLDER));
  g_set_object (&self->cancellable, cancellable);
  return self;
}

void
ember_file_finder_free (EmberFileFinder *self)
{
  ember_symbol_search_clear (&self->search);
  g_free (self->root);
  g_free (self->recording_folder);
  g_free (self->recording_name);
  g_free (self->perf_cache);
  g_ptr_array_unref (self->debug_roots);
  g_hash_table_unref (self->tried);
  g_clear_object (&self->cancellable);
  g_free (self);
}

GHashTable *
ember_file_finder_get_tried (const EmberFileFinder *self)
{
  return self->tried;
}

/* Returns: (transfer full) (nullable): the path, if neither part is NULL and it is a regular file. */
static char *
try_path (EmberFileFinder *self, const char *folder, const char *name)
{
  g_autofree char *path = folder != NULL && name != NULL ? g_build_filename (folder, name, NULL) : NULL;

  if (path == NULL)
    return NULL;
  g_hash_table_add (self->tried, g_strdup (path));
  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&path) : NULL;
}

static gboolean
is_over (const Hunt *hunt)
{
  return hunt->found != NULL && (!hunt->wants_dwarf || ember_elf_has_dwarf (hunt->found));
}

static gboolean
is_right_build (const Hunt *hunt, const EmberElf *file)
{
  if (hunt->build_id[0] != '\0')
    return ember_build_id_matches (hunt->build_id, file->build_id);
  return hunt->checksum == NULL || *hunt->checksum == ember_elf_compute_checksum (file);
}

/* Takes over @candidate, which is nullable. A debug file with symbols alone is kept until a better one shows.
 */
static void
consider (Hunt *hunt, EmberElf *candidate)
{
  g_autoptr (EmberElf) file = candidate;

  if (file == NULL)
    return;
  if (!is_right_build (hunt, file))
    {
      if (hunt->refused != NULL && *hunt->refused == NULL)
        *hunt->refused = g_strdup (file->path);
    }
  else if (hunt->wants_dwarf
               ? ember_elf_has_dwarf (file) || ember_elf_has_section (file, ".symtab")
               : ember_elf_has_section (file, ".text") || !ember_elf_has_section (file, ".symtab"))
    {
      g_clear_pointer (&hunt->found, ember_elf_free);
      hunt->found = g_steal_pointer (&file);
    }
}

static void
try_elf (Hunt *hunt, const char *folder, const char *name)
{
  g_autofree char *path = is_over (hunt) ? NULL : try_path (hunt->finder, folder, name);

  if (path != NULL)
    consider (hunt, ember_elf_open (path));
}

static void
try_build_id (Hunt *hunt, const char *root, const char *suffix)
{
  g_autofree char *name = NULL;

  if (strlen (hunt->build_id) <= 2)
    return;
  name = g_strdup_printf (".build-id/%.2s/%s%s", hunt->build_id, hunt->build_id + 2, suffix);
  try_elf (hunt, root, name);
}

static void
try_debuginfod (Hunt *hunt)
{
  g_autofree char *path = NULL;

  if (is_over (hunt) || !hunt->finder->search.uses_debuginfod || hunt->build_id[0] == '\0')
    return;
  path = ember_debuginfod_fetch (hunt->build_id, hunt->wants_dwarf, hunt->finder->cancellable);
  if (path != NULL)
    consider (hunt, ember_elf_open (path));
  else
    g_hash_table_add (hunt->finder->tried, g_strdup (EMBER_FAILED_DOWNLOAD));
}

EmberElf *
ember_file_finder_find_binary (EmberFileFinder *self, const char *path, const char *build_id, char **refused)
{
  g_autofree char *name = g_path_get_basename (path);
  gboolean can_verify = build_id[0] != '\0';
  Hunt hunt = { self, build_id, .refused = refused };

  if (g_str_equal (path, "[vdso]"))
    {
      hunt.refused = NULL;
      if (can_verify)
        consider (&hunt, ember_elf_open_own_vdso ());
      try_build_id (&hunt, self->perf_cache, "/vdso");
      return hunt.found;
    }

  try_elf (&hunt, self->root, path);
  try_elf (&hunt, self->search.symfs, path);
  /* With --symfs the recording is from elsewhere, and this machine's file is likely another build. */
  if (can_verify || self->search.symfs == NULL)
    try_elf (&hunt, "/", path);
  for (char **folder = self->search.debug_folders; *folder != NULL; folder++)
    {
      try_build_id (&hunt, *folder, "");
      try_build_id (&hunt, *folder, "/elf");
      try_elf (&hunt, *folder, path);
      try_elf (&hunt, *folder, name);
    }
  try_elf (&hunt, self->search.symfs, name);
  if (can_verify)
    try_elf (&hunt, self->recording_folder, name);
  try_build_id (&hunt, self->perf_cache, "/elf");
  try_debuginfod (&hunt);
  return hunt.found;
}

static void
try_debug_name (Hunt *hunt, const char *path, const EmberElf *binary, const char *name)
{
  g_autofree char *folder = binary != NULL ? g_path_get_dirname (binary->path) : NULL;
  g_autofree char *hidden = g_build_filename (".debug", name, NULL);
  g_autofree char *recorded_folder = g_path_get_dirname (path);
  g_autofree char *mirrored = g_build_filename (recorded_folder, name, NULL);

  try_elf (hunt, folder, name);
  try_elf (hunt, folder, hidden);
  for (guint i = 0; i < hunt->finder->debug_roots->len; i++)
    {
      try_elf (hunt, g_ptr_array_index (hunt->finder->debug_roots, i), mirrored);
      try_elf (hunt, g_ptr_array_index (hunt->finder->debug_roots, i), name);
    }
}

static void
try_debug_roots (Hunt *hunt)
{
  for (guint i = 0; i < hunt->finder->debug_roots->len; i++)
    try_build_id (hunt, g_ptr_array_index (hunt->finder->debug_roots, i), ".debug");
}

EmberElf *
ember_file_finder_find_debug_file (EmberFileFinder *self,
                                   const char *path,
                                   const char *build_id,
                                   const EmberElf *binary,
                                   char **refused)
{
  static const char *const suffixes[] = { ".debug", ".dbg", "" };
  g_autofree char *name = g_path_get_basename (path);
  guint32 checksum = 0;
  const char *link = binary != NULL ? ember_elf_get_debug_link (binary, &checksum) : NULL;
  Hunt hunt = { self, binary != NULL ? binary->build_id : build_id, &checksum, TRUE, .refused = refused };

  try_debug_roots (&hunt);
  if (link != NULL)
    try_debug_name (&hunt, path, binary, link);
  for (gsize i = 0; hunt.build_id[0] != '\0' && i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *guess = g_strconcat (name, suffixes[i], NULL);

      try_debug_name (&hunt, path, binary, guess);
    }
  try_build_id (&hunt, self->perf_cache, "/debug");
  try_build_id (&hunt, self->perf_cache, "/elf");
  try_debuginfod (&hunt);
  return hunt.found;
}

EmberElf *
ember_file_finder_find_supplement (EmberFileFinder *self,
                                   const EmberElf *debug_file,
                                   const char *link,
                                   const char *build_id)
{
  g_autofree char *real_path = realpath (debug_file->path, NULL);
  g_autofree char *folder =
      real_path != NULL && !g_path_is_absolute (link) ? g_path_get_dirname (real_path) : g_strdup ("/");
  Hunt hunt = { self, build_id, .wants_dwarf = TRUE };

  try_elf (&hunt, folder, link);
  try_elf (&hunt, self->search.symfs, link);
  try_debug_roots (&hunt);
  try_debuginfod (&hunt);
  return hunt.found;
}

/* Tries the folders that the user named, and the recording's. */
static char *
find_companion (EmberFileFinder *self, const char *original_folder, const char *name)
{
  g_autofree char *original = g_build_filename (original_folder, name, NULL);
  char *path = try_path (self, self->search.symfs, original);

  for (char **folder = self->search.debug_folders; path == NULL && *folder != NULL; folder++)
    path = try_path (self, *folder, name);
  if (path == NULL)
    path = try_path (self, self->search.symfs, name);
  return path != NULL ? path : try_path (self, self->recording_folder, name);
}

char *
ember_file_finder_find_perf_map (EmberFileFinder *self, guint32 pid)
{
  g_autofree char *name = g_strdup_printf ("perf-%u.map", pid);
  char *path = find_companion (self, "tmp", name);

  return path != NULL ? path : try_path (self, "/tmp", name);
}

/* Returns: (transfer full): the running kernel's build id, or an empty string. */
static char *
read_own_kernel_id (void)
{
  g_autofree char *content = NULL;
  gsize size = 0;

  g_file_get_contents ("/sys/kernel/notes", &content, &size, NULL);
  for (EmberReader notes = ember_reader (content, size); notes.remaining > 0;)
    {
      gsize name_size = ember_reader_u32 (&notes);
      gsize id_size = ember_reader_u32 (&notes);
      guint32 type = ember_reader_u32 (&notes);
      const guint8 *name = ember_reader_take (&notes, (name_size + 3) & ~3);
      const guint8 *id = ember_reader_take (&notes, (id_size + 3) & ~3);

      if (!notes.failed && type == NT_GNU_BUILD_ID && name_size == 4 && memcmp (name, "GNU", 4) == 0)
        return ember_build_id_to_text (id, id_size);
    }
  return g_strdup ("");
}

static gboolean
is_running_kernel (const char *build_id, const char *release)
{
  g_autofree char *own_id = read_own_kernel_id ();
  struct utsname system;

  if (build_id[0] != '\0')
    return ember_build_id_matches (build_id, own_id);
  return uname (&system) == 0 && g_str_equal (system.release, release);
}

char *
ember_file_finder_find_kallsyms (EmberFileFinder *self, const char *build_id, const char *release)
{
  g_autofree char *twin =
      g_strdup_printf ("%.*s.kallsyms", (int) strcspn (self->recording_name, "."), self->recording_name);
  g_autofree char *cached = g_build_filename ("[kernel.kallsyms]", build_id, "kallsyms", NULL);
  char *path = try_path (self, "/", self->search.kallsyms);

  if (path == NULL)
    path = find_companion (self, "proc", twin);
  if (path == NULL)
    path = find_companion (self, "proc", "kallsyms");
  if (path == NULL && build_id[0] != '\0')
    path = try_path (self, self->perf_cache, cached);
  if (path == NULL && is_running_kernel (build_id, release))
    path = g_strdup ("/proc/kallsyms");
  return path;
}
