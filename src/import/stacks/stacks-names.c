#include "stacks/stacks-names.h"

#include <string.h>

#include "dotnet/dotnet-ownership.h"
#include "dotnet/dotnet-roles.h"
#include "ember-dotnet-name.h"
#include "stacks/stacks-ownership.h"

#define THREAD_PREFIX "Thread ("

struct _StacksNamer
{
  EmberIndexWriter *writer;
  GHashTable *modules; /* from lower case to the spelling that is shown */
  GHashTable *frame_ids;
  const char *entry_module;
};

typedef struct
{
  char *module;
  char *method;
  const char *signature;
} DotnetFrame;

static void
dotnet_frame_clear (DotnetFrame *self)
{
  g_free (self->module);
  g_free (self->method);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DotnetFrame, dotnet_frame_clear)

StacksFrameKind
stacks_classify_frame (const char *name)
{
  if (g_str_equal (name, "CPU_TIME"))
    return STACKS_FRAME_MANAGED;
  if (g_str_equal (name, "UNMANAGED_CODE_TIME"))
    return STACKS_FRAME_EXTERNAL;
  if (g_str_equal (name, "[no stack]"))
    return STACKS_FRAME_NO_STACK;
  if (g_str_has_prefix (name, "Process64 ") || g_str_has_prefix (name, "Process32 ") ||
      (g_str_has_prefix (name, "Process ") && strstr (name, ") Args:") != NULL))
    return STACKS_FRAME_PROCESS;
  if (g_str_has_prefix (name, THREAD_PREFIX))
    return STACKS_FRAME_THREAD;
  if (g_strv_contains ((const char *[]){ "(Non-Activities)", "(Activities)", "Threads", NULL }, name) ||
      g_str_has_prefix (name, "Activity "))
    return STACKS_FRAME_HEADING;
  return STACKS_FRAME_REAL;
}

void
stacks_note_process (EmberIndexWriter *writer, const char *name)
{
  g_auto (GStrv) parts = g_regex_split_simple ("^\\S+ (.*?) \\((\\d{1,10})\\)(?: Args:\\s*|$)", name, 0, 0);
  EmberFacts *facts = ember_index_writer_get_facts (writer);
  g_autofree char *program = NULL;

  if (g_strv_length (parts) < 4)
    return;
  /* The process can be named after its host, "dotnet". */
  program = strstr (parts[3], ".dll") != NULL ? dotnet_program_name (parts[3]) : g_strdup (parts[1]);
  facts->process_name = ember_index_writer_keep (writer, program);
  facts->pid = g_ascii_strtoll (parts[2], NULL, 10);
  facts->command_line = ember_index_writer_keep (writer, parts[3]);
}

char *
stacks_parse_thread (const char *text, gint64 *system_id)
{
  char *rest = NULL;

  *system_id =
      g_str_has_prefix (text, THREAD_PREFIX) ? g_ascii_strtoll (text + strlen (THREAD_PREFIX), &rest, 10) : 0;
  if (rest == NULL || rest[0] != ')')
    {
      *system_id = 0;
      return g_strdup (text);
    }
  if (g_str_has_prefix (rest, ") (") && g_str_has_suffix (rest + 3, ")"))
    return g_strndup (rest + 3, strlen (rest) - 4);
  return g_strstrip (g_strdup (rest + 1));
}

/* Returns: (nullable): the parenthesis that the one at the end of @text closes. */
static const char *
find_parameters (const char *text)
{
  int depth = 0;

  for (gsize i = g_str_has_suffix (text, ")") ? strlen (text) : 0; i-- > 0;)
    if ((depth += (text[i] == ')') - (text[i] == '(')) == 0)
      return text + i;
  return NULL;
}

static gboolean
parse_dotnet_frame (const char *name, DotnetFrame *frame)
{
  const char *bang = name + strcspn (name, "!([<");
  const char *method = bang + 1;
  const char *parameters = *bang == '!' ? find_parameters (method) : NULL;
  g_autofree char *module = g_strndup (name, bang - name);

  if (parameters == NULL || strstr (method, "::") != NULL ||
      memchr (method, '.', parameters - method) == NULL)
    return FALSE;
  /* PerfView can put the JIT tier in front. */
  if (method[0] == '[' && method + strcspn (method, "]") < parameters)
    method += strcspn (method, "]") + 1;
  frame->method = g_strndup (method, parameters - method);
  frame->signature = parameters;

  frame->module = dotnet_module_name (module);
  return TRUE;
}

char *
stacks_dup_dotnet_method (const char *name)
{
  g_auto (DotnetFrame) frame = { 0 };

  return parse_dotnet_frame (name, &frame) ? g_steal_pointer (&frame.method) : NULL;
}

/* The name of a constructor has a dot, and that of an explicit implementation has its interface's.
 * Returns: the length of the type in "Type.Method". */
static gsize
measure_type (const char *name)
{
  gboolean is_past_namespace = FALSE;
  gsize length = 0;
  int depth = 0;

  for (const char *at = name; *at != '\0'; at++)
    {
      depth += (*at == '<' || *at == '[') - (*at == '>' || *at == ']');
      is_past_namespace |= depth == 0 && (*at == '+' || *at == '`');
      if (depth != 0 || *at != '.')
        continue;
      length = at - name;
      if (is_past_namespace || at[1] == '.' ||
          (g_pattern_match_simple (".System*.I*.*", at) && memchr (name, '.', length) != NULL))
        break;
    }
  return length;
}

static void
note_module (StacksNamer *self, const DotnetFrame *frame)
{
  char *key = g_ascii_strdown (frame->module, -1);

  if (!g_hash_table_contains (self->modules, key) || !g_str_equal (key, frame->module))
    g_hash_table_insert (self->modules, key,
                         (gpointer) ember_index_writer_keep (self->writer, frame->module));
  else
    g_free (key);
}

static const char *
find_module (const StacksNamer *self, const char *name)
{
  g_autofree char *key = g_ascii_strdown (name, -1);

  return g_hash_table_lookup (self->modules, key);
}

StacksNamer *
stacks_namer_new (EmberIndexWriter *writer, const GArray *frames)
{
  StacksNamer *self = g_new0 (StacksNamer, 1);
  const char *program = ember_index_writer_get_facts (writer)->process_name;

  *self = (StacksNamer){ writer, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                         g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL), "" };
  for (guint i = 1; i < frames->len; i++)
    {
      g_auto (DotnetFrame) frame = { 0 };

      if (!parse_dotnet_frame (g_array_index (frames, StacksFrame, i).name, &frame))
        continue;
      note_module (self, &frame);
      if (dotnet_is_entry_point (frame.method))
        self->entry_module = find_module (self, frame.module);
    }
  if (program != NULL && find_module (self, program) != NULL)
    self->entry_module = find_module (self, program);
  return self;
}

gboolean
stacks_namer_is_dotnet (const StacksNamer *self)
{
  return g_hash_table_size (self->modules) > 0;
}

static guint32
intern_function (StacksNamer *self, const EmberFunction *function)
{
  g_autofree char *key =
      g_strdup_printf ("%u%s\n%s%s", function->owner, function->module, function->name, function->signature);
  guint32 frame = GPOINTER_TO_UINT (g_hash_table_lookup (self->frame_ids, key));

  if (frame == 0)
    {
      frame = ember_index_writer_add_frame (self->writer, 0);
      ember_index_writer_name_frame (self->writer, frame,
                                     ember_index_writer_add_function (self->writer, function));
      g_hash_table_insert (self->frame_ids, g_steal_pointer (&key), GUINT_TO_POINTER (frame));
    }
  return frame;
}

static guint32
intern_dotnet (StacksNamer *self, const DotnetFrame *frame)
{
  const char *name = frame->method;
  const char *module = find_module (self, frame->module);
  g_autofree char *type = g_strndup (name, measure_type (name));
  const char *member = name + strlen (type) + (type[0] != '\0');
  g_auto (EmberDotnetName) parts = ember_dotnet_name_parse (type, member, "");

  return intern_function (self, &(EmberFunction){ name, frame->signature, module, parts.name_space,
                                                  parts.type, parts.label, parts.short_label,
                                                  dotnet_owner_of_method (name, module, self->entry_module),
                                                  dotnet_role_of_method (name) });
}

static guint32
intern_placeholder (StacksNamer *self, const char *name, EmberOwner owner, EmberRole role)
{
  return intern_function (self, &(EmberFunction){ name, "", "", "", "", name, name, owner, role });
}

guint32
stacks_namer_intern (StacksNamer *self, const StacksFrame *frame)
{
  g_auto (DotnetFrame) dotnet = { 0 };
  g_autofree char *module = NULL;
  const char *name = frame->name;

  if (parse_dotnet_frame (name, &dotnet))
    return intern_dotnet (self, &dotnet);
  if (g_str_equal (name, STACKS_CUT_NAME))
    return intern_placeholder (self, name, EMBER_OWNER_RUNTIME, EMBER_ROLE_CUT_MARKER);
  if (name[0] == '\0' || g_str_equal (name, "?!?") || g_str_equal (name, STACKS_UNKNOWN_NAME))
    return intern_placeholder (self, STACKS_UNKNOWN_NAME, EMBER_OWNER_NATIVE, EMBER_ROLE_UNNAMED);
  if (g_str_has_suffix (name, "!?"))
    return intern_placeholder (self, name, EMBER_OWNER_NATIVE, EMBER_ROLE_UNNAMED);

  module = stacks_dup_module (frame);
  return intern_function (
      self,
      &(EmberFunction){ name, "", module, "", "[no type]", name, name,
                        stacks_namer_is_dotnet (self) ? EMBER_OWNER_NATIVE : stacks_guess_owner (frame) });
}

void
stacks_namer_free (StacksNamer *self)
{
  g_hash_table_unref (self->modules);
  g_hash_table_unref (self->frame_ids);
  g_free (self);
}
