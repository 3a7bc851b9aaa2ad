#include "perf-modules.h"

#include "native/native-freshness.h"
#include "native/native-functions.h"

#define KERNEL_PATH "[kernel.kallsyms]"
#define KERNEL_NAME "[kernel]"
#define JIT_NAME "[jit]"
#define UNKNOWN_NAME "[unknown]"
#define DELETED_SUFFIX " (deleted)"

typedef struct
{
  char *path; /* both are NULL if the process has no map */
  EmberTextSymbols *symbols;
} PerfMap;

struct _PerfModules
{
  const PerfHeader *header;
  EmberFileFinder *finder;
  gboolean is_sealed;
  GStringChunk *texts;
  GHashTable *modules; /* by key */
  GPtrArray *used;
  GHashTable *perf_maps; /* by pid */
  PerfModule *kernel;
  PerfModule *none;
  const char *kernel_anchor;
  EmberTextSymbols *kernel_symbols;
};

/* .NET maps its generated code from a memfd, so that no page is both writable and executable. */
static const char *const anonymous_prefixes[] = { "//anon", "/memfd:", "/dev/zero", "/anon_hugepage",
                                                  "/SYSV",  "[anon",   "[heap",     "[stack" };

static void
module_free (gpointer data)
{
  PerfModule *module = data;

  g_clear_pointer (&module->binary, ember_binary_free);
  ember_id_map_clear (&module->places);
  g_free (module);
}

static void
perf_map_free (gpointer data)
{
  PerfMap *map = data;

  g_clear_pointer (&map->symbols, ember_text_symbols_free);
  g_free (map->path);
  g_free (map);
}

const char *
perf_modules_keep (PerfModules *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->texts, text) : "";
}

static PerfModule *
intern (PerfModules *self, const char *key, PerfModuleKind kind, EmberBinaryIdentity identity)
{
  PerfModule *module = g_hash_table_lookup (self->modules, key);

  if (module == NULL)
    {
      identity.path = perf_modules_keep (self, identity.path);
      identity.build_id = perf_modules_keep (self, identity.build_id);
      module = g_new (PerfModule, 1);
      *module = (PerfModule){ perf_modules_keep (self, key), kind, identity };
      g_hash_table_insert (self->modules, (gpointer) module->key, module);
    }
  module->identity.code_offset = MIN (module->identity.code_offset, identity.code_offset);
  return module;
}

PerfModules *
perf_modules_new (const PerfHeader *header, EmberFileFinder *finder)
{
  PerfModules *self = g_new0 (PerfModules, 1);

  self->header = header;
  self->finder = finder;
  self->texts = g_string_chunk_new (1 << 12);
  self->modules = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, module_free);
  self->used = g_ptr_array_new ();
  self->perf_maps = g_hash_table_new_full (NULL, NULL, NULL, perf_map_free);
  self->kernel = intern (self, KERNEL_NAME, PERF_MODULE_KERNEL, (EmberBinaryIdentity){ KERNEL_NAME });
  self->none = intern (self, UNKNOWN_NAME, PERF_MODULE_NONE, (EmberBinaryIdentity){ UNKNOWN_NAME });
  self->kernel_anchor = "";
  return self;
}

void
perf_modules_free (PerfModules *self)
{
  g_clear_pointer (&self->kernel_symbols, ember_text_symbols_free);
  g_hash_table_unref (self->perf_maps);
  g_ptr_array_unref (self->used);
  g_hash_table_unref (self->modules);
  g_string_chunk_free (self->texts);
  ember_file_finder_free (self->finder);
  g_free (self);
}

static gboolean
is_anonymous (const char *path)
{
  for (gsize i = 0; i < G_N_ELEMENTS (anonymous_prefixes); i++)
    if (g_str_has_prefix (path, anonymous_prefixes[i]))
      return TRUE;
  return path[0] == '\0';
}

PerfModule *
perf_modules_intern (PerfModules *self, guint32 pid, const EmberBinaryIdentity *mapped)
{
  gboolean is_jit = is_anonymous (mapped->path);
  g_autofree char *key =
      is_jit ? g_strdup_printf (JIT_NAME " %u", pid)
             : g_strdup_printf ("%s\n%s %" G_GUINT64_FORMAT, mapped->path, mapped->build_id, mapped->inode);

  if (is_jit)
    return intern (self, key, PERF_MODULE_JIT, (EmberBinaryIdentity){ JIT_NAME });
  return intern (self, key,
                 g_str_has_suffix (mapped->path, ".dll") ? PERF_MODULE_ASSEMBLY : PERF_MODULE_BINARY,
                 *mapped);
}

PerfModule *
perf_modules_get_kernel (PerfModules *self)
{
  return self->kernel;
}

PerfModule *
perf_modules_get_none (PerfModules *self)
{
  return self->none;
}

void
perf_modules_map_kernel (PerfModules *self, const EmberBinaryIdentity *mapped)
{
  if (!g_str_has_prefix (mapped->path, KERNEL_PATH))
    return;
  self->kernel_anchor = perf_modules_keep (self, mapped->path + strlen (KERNEL_PATH));
  self->kernel->identity.build_id = perf_modules_keep (self, mapped->build_id);
  self->kernel->identity.code_offset = mapped->code_offset;
}

static EmberModuleState
state_of (EmberBinaryFindings findings)
{
  if (findings.file == NULL)
    return findings.refused != NULL ? EMBER_MODULE_MISMATCHED : EMBER_MODULE_NOT_FOUND;
  if (findings.is_doubtful)
    return EMBER_MODULE_UNVERIFIED;
  if (findings.has_lines)
    return EMBER_MODULE_HAS_LINES;
  return findings.has_symbols ? EMBER_MODULE_HAS_SYMBOLS : EMBER_MODULE_STRIPPED;
}

static void
open_binary (PerfModules *self, PerfModule *module)
{
  EmberBinaryIdentity identity = module->identity;
  g_autofree char *path = g_strdup (identity.path);
  EmberBinaryFindings findings;

  /* What now has the path of a deleted file is likely its successor, which the build id will show. */
  if (g_str_has_suffix (path, DELETED_SUFFIX) && module->summary.build_id[0] != '\0')
    path[strlen (path) - strlen (DELETED_SUFFIX)] = '\0';
  identity.path = path;
  identity.build_id = module->summary.build_id;
  module->binary = ember_binary_open (self->finder, &identity);

  findings = ember_binary_get_findings (module->binary);
  module->summary.state = state_of (findings);
  module->summary.file = perf_modules_keep (self, findings.file != NULL ? findings.file : findings.refused);
  if (findings.file != NULL)
    module->summary.build_id = findings.build_id;
}

static void
open_kernel (PerfModules *self, PerfModule *module)
{
  g_autofree char *path =
      ember_file_finder_find_kallsyms (self->finder, module->summary.build_id, self->header->release);

  if (path != NULL)
    self->kernel_symbols =
        ember_text_symbols_read_kallsyms (path, self->kernel_anchor, module->identity.code_offset);
  if (self->kernel_symbols != NULL)
    module->summary.file = perf_modules_keep (self, path);
}

void
perf_modules_use (PerfModules *self, PerfModule *module)
{
  static const EmberModuleState states[] = { EMBER_MODULE_NOT_FOUND, EMBER_MODULE_JIT,
                                             EMBER_MODULE_PRECOMPILED, EMBER_MODULE_KERNEL,
                                             EMBER_MODULE_UNMAPPED };
  const EmberBinaryIdentity *identity = &module->identity;
  g_autofree char *name = NULL;

  if (module->is_used)
    return;
  name = native_module_name (identity->path);
  module->is_used = TRUE;
  module->summary = (EmberModule){ perf_modules_keep (self, name), identity->path, identity->build_id, "",
                                   states[module->kind] };
  if (identity->build_id[0] == '\0')
    module->summary.build_id = perf_modules_keep (
        self,
        perf_header_find_build_id (self->header, module == self->kernel ? KERNEL_PATH : identity->path));
  g_ptr_array_add (self->used, module);

  if (!self->is_sealed && module->kind == PERF_MODULE_BINARY)
    open_binary (self, module);
  else if (!self->is_sealed && module->kind == PERF_MODULE_KERNEL)
    open_kernel (self, module);
}

static const PerfMap *
get_perf_map (PerfModules *self, guint32 pid)
{
  PerfMap *map = g_hash_table_lookup (self->perf_maps, GUINT_TO_POINTER (pid));

  if (map == NULL)
    {
      map = g_new0 (PerfMap, 1);
      map->path = ember_file_finder_find_perf_map (self->finder, pid);
      map->symbols = map->path != NULL ? ember_text_symbols_read_perf_map (map->path) : NULL;
      g_hash_table_insert (self->perf_maps, GUINT_TO_POINTER (pid), map);
    }
  return map;
}

static const char *
name_generated_code (PerfModules *self, PerfModule *module, guint32 pid, guint64 address)
{
  const PerfMap *map = get_perf_map (self, pid);

  if (map->symbols == NULL)
    return NULL;
  if (module->kind == PERF_MODULE_JIT)
    module->summary.file = perf_modules_keep (self, map->path);
  return ember_text_symbols_lookup (map->symbols, address);
}

void
perf_modules_describe (PerfModules *self,
                       PerfModule *module,
                       guint64 offset,
                       guint32 pid,
                       guint32 first_pid,
                       guint64 address,
                       GArray *frames)
{
  EmberSourceFrame frame = { 0 };

  g_array_set_size (frames, 0);
  /* Symbols that were missing when it was sealed may have been fetched since. */
  if (self->is_sealed && module->kind == PERF_MODULE_BINARY && module->binary == NULL &&
      module->summary.build_id[0] != '\0')
    open_binary (self, module);
  if (module->binary != NULL)
    ember_binary_describe (module->binary, offset, frames);
  if (frames->len > 0 || self->is_sealed)
    return;

  /* A perf map is consulted whatever the mapping is called. */
  if (module == self->kernel)
    frame.name =
        self->kernel_symbols != NULL ? ember_text_symbols_lookup (self->kernel_symbols, offset) : NULL;
  else if ((frame.name = name_generated_code (self, module, pid, address)) == NULL)
    frame.name = name_generated_code (self, module, first_pid, address);
  if (frame.name != NULL)
    g_array_append_val (frames, frame);
}

EmberUnwindRule *
perf_modules_find_rule (PerfModules *self,
                        PerfModule *module,
                        guint64 offset,
                        const EmberArchitecture *architecture)
{
  perf_modules_use (self, module);
  return module->binary != NULL ? ember_binary_find_rule (module->binary, offset, architecture) : NULL;
}

void
perf_modules_set_sealed (PerfModules *self)
{
  self->is_sealed = TRUE;
}

GPtrArray *
perf_modules_list_used (const PerfModules *self)
{
  return self->used;
}

PerfModule *
perf_modules_find (const PerfModules *self, const char *key)
{
  return g_hash_table_lookup (self->modules, key);
}

void
perf_modules_store (const PerfModules *self, EmberDatabase *database)
{
  for (guint i = 0; i < self->used->len; i++)
    {
      EmberModule summary = ((const PerfModule *) g_ptr_array_index (self->used, i))->summary;
      g_autofree char *path = g_utf8_make_valid (summary.path, -1);
      g_autofree char *file = g_utf8_make_valid (summary.file, -1);
      g_autofree char *build_id = g_utf8_make_valid (summary.build_id, -1);

      ember_native_code_store_module (database,
                                      &(EmberModule){ summary.name, path, build_id, file, summary.state });
    }
  native_freshness_store (database, ember_file_finder_get_tried (self->finder));
}
