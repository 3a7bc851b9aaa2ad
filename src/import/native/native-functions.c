#include "native-functions.h"

#include "dotnet/dotnet-ownership.h"
#include "dotnet/dotnet-roles.h"
#include "ember-dotnet-name.h"
#include "ember-native-name.h"

#define CUT_NAME "[stack cut]"
#define DELETED_SUFFIX " (deleted)"

typedef struct
{
  const char *spelling; /* the texts are interned */
  const char *module_path;
  EmberRole role; /* none, unresolved or inferred */
  gboolean is_resolved;
  guint32 id;
} Function;

typedef struct
{
  guint32 frame;
  Function *function;
} Frame;

struct _NativeFunctions
{
  EmberIndexWriter *writer;
  GStringChunk *texts;
  GHashTable *functions;
  GArray *frames;
  guint32 cut_stack;
  char *entry_module;
};

static const char *const runtime_modules[] = { "dotnet",           "libcoreclr.so",
                                               "libclrjit.so",     "libclrgc.so",
                                               "libclrgcexp.so",   "libhostfxr.so",
                                               "libhostpolicy.so", NULL };
/* C++ and Rust compile their standard libraries into the user's own binary. */
static const char *const standard_namespaces[] = { "std", "__gnu_cxx", "core", "alloc", "__rustc", NULL };
static const char *const system_folders[] = { "/usr/", "/lib/", "/lib64/", "/nix/store/", NULL };

char *
native_module_name (const char *path)
{
  const char *slash = strrchr (path, '/');
  const char *name = slash != NULL ? slash + 1 : path;

  return g_utf8_make_valid (
      name,
      (gssize) (strlen (name) - (g_str_has_suffix (name, DELETED_SUFFIX) ? strlen (DELETED_SUFFIX) : 0)));
}

static gboolean
is_system_path (const char *path)
{
  for (const char *const *folder = system_folders; *folder != NULL; folder++)
    if (g_str_has_prefix (path, *folder))
      return TRUE;
  return FALSE;
}

/* The executable is the user's own, and libraries that do not come with the system are their libraries. */
static EmberOwner
owner_of_module (const char *path, const char *module)
{
  if (g_strv_contains (runtime_modules, module))
    return EMBER_OWNER_RUNTIME;
  if (g_str_has_suffix (module, ".dll"))
    return dotnet_is_framework_module (module) ? EMBER_OWNER_FRAMEWORK : EMBER_OWNER_LIBRARY;
  if (module[0] == '\0' || module[0] == '[' || g_str_has_suffix (module, ".map") ||
      strstr (module, ".ko") != NULL || g_str_has_prefix (module, "vmlinu") ||
      g_str_has_prefix (module, "libSystem."))
    return EMBER_OWNER_NATIVE;
  if (!g_str_has_suffix (module, ".so") && strstr (module, ".so.") == NULL)
    return EMBER_OWNER_MINE;
  return path[0] != '/' || is_system_path (path) ? EMBER_OWNER_NATIVE : EMBER_OWNER_LIBRARY;
}

static EmberOwner
owner_of_function (const EmberNativeName *name, const char *path, const char *module)
{
  EmberOwner owner = owner_of_module (path, module);
  g_autofree char *outermost = g_strndup (name->name_space, strcspn (name->name_space, ":"));

  if (g_str_has_prefix (name->name, "stub") && strchr (name->name, '<') != NULL &&
      owner == EMBER_OWNER_NATIVE)
    return EMBER_OWNER_RUNTIME;
  if (owner != EMBER_OWNER_MINE && owner != EMBER_OWNER_LIBRARY)
    return owner;
  if (g_str_equal (name->name, "_start") || g_str_has_suffix (name->name, "@plt"))
    return EMBER_OWNER_NATIVE;
  return g_strv_contains (standard_namespaces, outermost) ? EMBER_OWNER_FRAMEWORK : owner;
}

static char *
join_method_name (const EmberDotnetMethod *method)
{
  return g_strconcat (method->type, method->type[0] != '\0' ? "." : "", method->method, NULL);
}

static guint32
add_managed (EmberIndexWriter *writer,
             const EmberDotnetMethod *method,
             const char *entry_module,
             EmberRole role)
{
  g_auto (EmberDotnetName) parts = ember_dotnet_name_parse (method->type, method->method, method->signature);
  g_autofree char *name = join_method_name (method);
  EmberFunction function = { name,
                             method->signature,
                             method->module,
                             parts.name_space,
                             parts.type,
                             parts.label,
                             parts.short_label,
                             dotnet_owner_of_method (name, method->module, entry_module),
                             role != EMBER_ROLE_NONE ? role : dotnet_role_of_method (name) };

  /* The kernel's sampler stops a thread anywhere, so these cost what they are seen to cost. */
  if (function.role == EMBER_ROLE_SAFE_POINT)
    function.role = EMBER_ROLE_NONE;
  return ember_index_writer_add_function (writer, &function);
}

static guint32
add_named (EmberIndexWriter *writer,
           const char *spelling,
           const char *module_path,
           const char *entry_module,
           EmberRole role)
{
  g_auto (EmberDotnetMethod) method = { 0 };
  g_auto (EmberNativeName) name = { 0 };
  g_autofree char *module = NULL;

  if (ember_dotnet_perf_name_parse (spelling, &method))
    return add_managed (writer, &method, entry_module, role);
  name = ember_native_name_parse (spelling);
  module = native_module_name (module_path);
  return ember_index_writer_add_function (
      writer, &(EmberFunction){ name.name, name.signature, module, name.name_space, name.type, name.label,
                                name.short_label, owner_of_function (&name, module_path, module), role });
}

static guint
function_hash (gconstpointer function)
{
  return g_direct_hash (((const Function *) function)->spelling);
}

static gboolean
function_equal (gconstpointer a, gconstpointer b)
{
  const Function *first = a;
  const Function *second = b;

  return first->spelling == second->spelling && first->module_path == second->module_path &&
         first->role == second->role;
}

NativeFunctions *
native_functions_new (EmberIndexWriter *writer)
{
  NativeFunctions *self = g_new0 (NativeFunctions, 1);

  self->writer = writer;
  self->texts = g_string_chunk_new (1 << 16);
  self->functions = g_hash_table_new_full (function_hash, function_equal, g_free, NULL);
  self->frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  return self;
}

static const char *
intern (NativeFunctions *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return g_string_chunk_insert_const (self->texts, valid);
}

static const char *
intern_place (NativeFunctions *self, const char *module_path, guint64 offset)
{
  g_autofree char *module = native_module_name (module_path);
  g_autofree char *name = g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", module, offset);

  return intern (self, offset != 0 ? name : module);
}

static void
name_frame (NativeFunctions *self,
            guint32 id,
            const char *spelling,
            const char *module_path,
            guint64 offset,
            gboolean is_inferred)
{
  gboolean is_resolved = spelling != NULL && spelling[0] != '\0';
  Function wanted = { is_resolved ? intern (self, spelling) : intern_place (self, module_path, offset),
                      intern (self, module_path),
                      is_inferred   ? EMBER_ROLE_INFERRED
                      : is_resolved ? EMBER_ROLE_NONE
                                    : EMBER_ROLE_UNRESOLVED,
                      is_resolved };
  Frame frame = { id, g_hash_table_lookup (self->functions, &wanted) };

  if (frame.function == NULL)
    {
      frame.function = g_memdup2 (&wanted, sizeof wanted);
      g_hash_table_add (self->functions, frame.function);
    }
  g_array_append_val (self->frames, frame);
}

guint32
native_functions_add_frame (NativeFunctions *self,
                            const char *spelling,
                            const char *module_path,
                            guint64 offset,
                            gboolean is_inferred)
{
  guint32 frame = ember_index_writer_add_frame (self->writer, offset);

  name_frame (self, frame, spelling, module_path, offset, is_inferred);
  return frame;
}

void
native_functions_name_frame (NativeFunctions *self,
                             guint32 frame,
                             const char *spelling,
                             const char *module_path,
                             guint64 offset)
{
  name_frame (self, frame, spelling, module_path, offset, FALSE);
}

guint32
native_functions_get_cut_stack (NativeFunctions *self)
{
  static const EmberFunction marker = {
    CUT_NAME, "", "", "", "", CUT_NAME, CUT_NAME, EMBER_OWNER_NATIVE, EMBER_ROLE_CUT_MARKER
  };

  if (self->cut_stack == 0)
    {
      guint32 frame = ember_index_writer_add_frame (self->writer, 0);

      ember_index_writer_name_frame (self->writer, frame,
                                     ember_index_writer_add_function (self->writer, &marker));
      self->cut_stack = ember_index_writer_intern_stack (self->writer, 0, frame);
    }
  return self->cut_stack;
}

static char *
find_entry_module (const NativeFunctions *self)
{
  for (guint i = 0; i < self->frames->len; i++)
    {
      const char *spelling = g_array_index (self->frames, Frame, i).function->spelling;
      g_auto (EmberDotnetMethod) method = { 0 };
      g_autofree char *name =
          strstr (spelling, "Main") != NULL && ember_dotnet_perf_name_parse (spelling, &method)
              ? join_method_name (&method)
              : NULL;

      if (name != NULL && dotnet_is_entry_point (name))
        return g_steal_pointer (&method.module);
    }
  return g_strdup ("");
}

static guint32
add_unresolved (EmberIndexWriter *writer, const Function *function)
{
  g_autofree char *module = native_module_name (function->module_path);
  const char *name = function->spelling;

  return ember_index_writer_add_function (
      writer, &(EmberFunction){ name, "", module, "", "", name, name,
                                owner_of_module (function->module_path, module), function->role });
}

const char *
native_functions_finish (NativeFunctions *self)
{
  self->entry_module = find_entry_module (self);
  for (guint i = 0; i < self->frames->len; i++)
    {
      const Frame *frame = &g_array_index (self->frames, Frame, i);
      Function *function = frame->function;

      if (function->id == 0)
        function->id = function->is_resolved
                           ? add_named (self->writer, function->spelling, function->module_path,
                                        self->entry_module, function->role)
                           : add_unresolved (self->writer, function);
      ember_index_writer_name_frame (self->writer, frame->frame, function->id);
    }
  return self->entry_module;
}

void
native_functions_free (NativeFunctions *self)
{
  g_string_chunk_free (self->texts);
  g_hash_table_unref (self->functions);
  g_array_unref (self->frames);
  g_free (self->entry_module);
  g_free (self);
}
