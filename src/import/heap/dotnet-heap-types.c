#include "dotnet-heap-types.h"

#include "dotnet/dotnet-ownership.h"
#include "ember-dotnet-name.h"

#define STATIC_PREFIX "[static var "
#define BACKING_SUFFIX ">k__BackingField"

/* In lower case, which PerfView and dotnet-gcdump do not agree on. The first match wins. */
static const struct
{
  const char *pattern;
  EmberRootKind kind;
} roots[] = {
  { STATIC_PREFIX "*", EMBER_ROOT_STATIC }, { "[threadstatic var *", EMBER_ROOT_STATIC },
  { "*static vars]", EMBER_ROOT_GROUP },    { "[.net roots]", EMBER_ROOT_GROUP },
  { "[other roots]", EMBER_ROOT_GROUP },    { "*pinn*", EMBER_ROOT_PINNED },
  { "*local var*", EMBER_ROOT_STACK },      { "*finaliz*", EMBER_ROOT_FINALIZER },
  { "*dependent*", EMBER_ROOT_DEPENDENT },  { "*handle*", EMBER_ROOT_HANDLE },
};

/* Matched against a name without its type arguments. Nested types may have lost their outer type. */
static const struct
{
  const char *pattern;
  EmberHeapRole role;
} roles[] = {
  { "System.Collections.*+*", EMBER_HEAP_ROLE_INTERNAL },
  { "System.Collections.*Node", EMBER_HEAP_ROLE_INTERNAL },
  { "System.Collections.*Segment", EMBER_HEAP_ROLE_INTERNAL },
  { "*EventHandler", EMBER_HEAP_ROLE_EVENT_HANDLER },
  { "System.Collections.*Comparer", EMBER_HEAP_ROLE_NONE },
  { "System.Collections.*", EMBER_HEAP_ROLE_COLLECTION },
  { "System.Runtime.CompilerServices.ConditionalWeakTable", EMBER_HEAP_ROLE_COLLECTION },
  { "System.Action", EMBER_HEAP_ROLE_DELEGATE },
  { "System.Func", EMBER_HEAP_ROLE_DELEGATE },
  { "System.Predicate", EMBER_HEAP_ROLE_DELEGATE },
  { "System.*Callback", EMBER_HEAP_ROLE_DELEGATE },
  { "*c__DisplayClass*", EMBER_HEAP_ROLE_CLOSURE },
  { "System.Threading.TimerQueueTimer", EMBER_HEAP_ROLE_TIMER },
};

static const char *const nested_internals[] = { "Entry", "Node", "Tables", "Container", "HashBucket", NULL };
static const char *const buffers[] = { "byte[]", "sbyte[]", "char[]",  "short[]", "ushort[]", "int[]",
                                       "uint[]", "long[]",  "ulong[]", "float[]", "double[]", NULL };

char *
dotnet_heap_respell (const char *runtime_name)
{
  GString *name = g_string_new (NULL);

  for (const char *c = runtime_name; *c != '\0'; c++)
    if (*c == '`' && g_ascii_isdigit (c[1]))
      c += strspn (c + 1, "0123456789");
    else
      g_string_append_c (name, (char) (*c == '[' ? '<' : *c == ']' ? '>' : *c));
  g_string_replace (name, "<>", "[]", 0);
  return g_string_free (name, FALSE);
}

/* Undoes dotnet_heap_respell(), but for the counts of arguments. A bracket that begins a name is the
 * compiler's own, as in "<>c" and "<Run>d__3". */
static char *
dup_runtime_spelling (const char *name)
{
  char *spelling = g_strdup (name);
  guint n_generated = 0;

  for (char *c = spelling; *c != '\0'; c++)
    {
      gboolean begins_name = c == spelling || strchr (".+,[<", c[-1]) != NULL;

      if ((*c == '<' || *c == '[') && begins_name)
        {
          *c = '<';
          n_generated++;
        }
      else if (*c == '>' || *c == ']')
        {
          *c = n_generated > 0 ? '>' : ']';
          n_generated -= n_generated > 0;
        }
      else if (*c == '<')
        *c = '[';
    }
  return spelling;
}

/* Returns: (transfer full): the field in the name of a static variable; for a property, its name. */
static char *
dup_field (const char *name)
{
  const char *dot = strrchr (name, '.');
  const char *start = dot != NULL ? dot + 1 : strchr (name, ' ') + 1;
  const char *backing = start[0] == '<' ? strstr (start, BACKING_SUFFIX) : NULL;

  return backing != NULL ? g_strndup (start + 1, backing - start - 1)
                         : g_strndup (start, strcspn (start, "]"));
}

guint32
dotnet_heap_intern_root (EmberHeapDraft *draft, EmberIndexWriter *writer, const char *name)
{
  g_autofree char *lower_case = g_ascii_strdown (name, -1);
  EmberRootKind kind = EMBER_ROOT_OTHER;
  guint32 id;

  for (gsize i = G_N_ELEMENTS (roots); i-- > 0;)
    if (g_pattern_match_simple (roots[i].pattern, lower_case))
      kind = roots[i].kind;
  id = ember_heap_draft_intern_type (draft, name, kind);
  if (kind == EMBER_ROOT_STATIC)
    {
      g_autofree char *field = dup_field (name);

      ember_heap_draft_edit_type (draft, id)->symbol.label = ember_index_writer_keep (writer, field);
    }
  return id;
}

static EmberHeapRole
find_role (const char *name, const char *stem, const char *label)
{
  if (g_strv_contains (buffers, label))
    return EMBER_HEAP_ROLE_BUFFER;
  if (g_str_has_suffix (name, "[]") || g_str_has_suffix (name, ",>"))
    return EMBER_HEAP_ROLE_ARRAY;
  if (g_strv_contains (nested_internals, stem) && !g_str_equal (name, stem))
    return EMBER_HEAP_ROLE_INTERNAL;
  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    if (g_pattern_match_simple (roles[i].pattern, stem))
      return roles[i].role;
  return EMBER_HEAP_ROLE_NONE;
}

void
dotnet_heap_describe_type (EmberHeapType *type,
                           EmberIndexWriter *writer,
                           const char *module,
                           const char *entry_module)
{
  EmberFunction *symbol = &type->symbol;
  /* What has a space is no .NET name, but a note such as "[CCW for …]" or a JavaScript object. */
  gboolean is_dotnet = strchr (symbol->name, ' ') == NULL;
  g_autofree char *spelling = dup_runtime_spelling (symbol->name);
  g_autofree char *stem = g_strndup (spelling, strcspn (spelling, "["));
  g_autofree char *label = is_dotnet ? ember_dotnet_type_label (spelling) : g_strdup (symbol->name);
  g_autofree char *name_space = g_strndup (stem, is_dotnet ? strcspn (stem, "<+") : 0);
  char *dot = strrchr (name_space, '.');

  *(dot != NULL ? dot : name_space) = '\0';
  symbol->label = ember_index_writer_keep (writer, label[0] != '\0' ? label : symbol->name);
  symbol->name_space = ember_index_writer_keep (writer, name_space);
  symbol->module = ember_index_writer_keep (writer, module);
  /* With neither a module nor a namespace, it is most likely one of the framework's nested types. */
  symbol->owner = module[0] == '\0' && name_space[0] == '\0'
                      ? EMBER_OWNER_FRAMEWORK
                      : dotnet_owner_of_method (stem, module, entry_module);
  type->role = find_role (symbol->name, stem, label);
}
