#include "ember-dotnet-name.h"

#include <string.h>

/* Deeper type arguments add length to a label and no meaning. */
#define ARGUMENT_DEPTH_LIMIT 2
#define NESTING_LIMIT 8

static const struct
{
  const char *type;
  const char *keyword;
} keywords[] = {
  { "System.Boolean", "bool" },
  { "System.Byte", "byte" },
  { "System.Char", "char" },
  { "System.Decimal", "decimal" },
  { "System.Double", "double" },
  { "System.Int16", "short" },
  { "System.Int32", "int" },
  { "System.Int64", "long" },
  { "System.Object", "object" },
  { "System.SByte", "sbyte" },
  { "System.Single", "float" },
  { "System.String", "string" },
  { "System.UInt16", "ushort" },
  { "System.UInt32", "uint" },
  { "System.UInt64", "ulong" },
  /* Code shared by all reference types has this stand-in as its argument. */
  { "System.__Canon", "T" },
};

static const struct
{
  const char *prefix;
  const char *note;
} accessors[] = {
  { "get_", "get" },
  { "set_", "set" },
  { "add_", "add" },
  { "remove_", "remove" },
};

/* Returns: the first of @wanted that no brackets enclose, or the end of @text. */
static const char *
find_outside_brackets (const char *text, const char *wanted)
{
  for (int depth = 0; *text != '\0'; text++)
    {
      if (depth == 0 && strchr (wanted, *text) != NULL)
        break;
      depth += (*text == '<' || *text == '[') - (*text == '>' || *text == ']');
    }
  return text;
}

static GStrv
split_outside_brackets (const char *text, const char *separator)
{
  GPtrArray *parts = g_ptr_array_new ();
  const char *end;

  do
    {
      end = find_outside_brackets (text, separator);
      g_ptr_array_add (parts, g_strndup (text, end - text));
      text = end + 1;
    }
  while (*end != '\0');
  g_ptr_array_add (parts, NULL);
  return (GStrv) g_ptr_array_free (parts, FALSE);
}

static const char *
after_last_dot (const char *text)
{
  const char *dot;

  while (*(dot = find_outside_brackets (text, ".")) != '\0' && dot[1] != '\0')
    text = dot + 1;
  return text;
}

/* The compiler names what it generates "<Source>" followed by a letter for its kind.
 * Returns: (transfer full) (nullable): the source, with the text from that letter on in @rest. */
static char *
split_generated (const char *name, const char **rest)
{
  const char *end = name[0] == '<' ? find_outside_brackets (name + 1, ">") : "";

  if (*end == '\0' || end == name + 1)
    return NULL;
  *rest = end + 1;
  return g_strndup (name + 1, end - name - 1);
}

typedef struct
{
  char *name_space;
  GStrv nesting; /* outermost first */
  GStrv arguments;
  const char *suffix; /* array ranks */
} TypeParts;

static void
type_parts_clear (TypeParts *self)
{
  g_free (self->name_space);
  g_strfreev (self->nesting);
  g_strfreev (self->arguments);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TypeParts, type_parts_clear)

static TypeParts
split_type (const char *type)
{
  const char *bracket = find_outside_brackets (type, "[");
  gboolean has_arguments = bracket[0] == '[' && strchr ("],", bracket[1]) == NULL;
  const char *closing = has_arguments ? find_outside_brackets (bracket + 1, "]") : bracket;
  g_autofree char *arguments = has_arguments ? g_strndup (bracket + 1, closing - bracket - 1) : NULL;
  g_autofree char *path = g_strndup (type, bracket - type);
  const char *name = after_last_dot (path);

  return (TypeParts){
    .name_space = g_strndup (path, name > path ? name - path - 1 : 0),
    .nesting = split_outside_brackets (name, "+"),
    .arguments = has_arguments ? split_outside_brackets (arguments, ",") : g_new0 (char *, 1),
    .suffix = has_arguments && *closing != '\0' ? closing + 1 : closing,
  };
}

static char *type_label (const char *type, guint depth);

/* Appends "Name<A, B>" for "Name`2". Returns: the arguments that are left for nested types. */
static char **
append_generic (GString *label, const char *name, char **arguments, guint depth)
{
  const char *tick = find_outside_brackets (name, "`");
  guint64 count = *tick != '\0' ? MIN (g_ascii_strtoull (tick + 1, NULL, 10), 32) : 0;

  g_string_append_len (label, name, tick - name);
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *argument = *arguments != NULL ? type_label (*arguments++, depth + 1) : g_strdup ("T");

      g_string_append_printf (label, "%s%s%s", i == 0 ? "<" : ", ", argument, i + 1 == count ? ">" : "");
    }
  return arguments;
}

static char *
join_nesting (const TypeParts *parts, guint length, guint depth)
{
  GString *label = g_string_new (NULL);
  char **arguments = parts->arguments;

  for (guint i = 0; i < length; i++)
    {
      if (i > 0)
        g_string_append_c (label, '.');
      arguments = append_generic (label, parts->nesting[i], arguments, depth);
    }

  /* A nested type that has lost its outer type, as in allocation events, keeps the arguments. */
  if (arguments == parts->arguments && *arguments != NULL && parts->nesting[length] == NULL)
    {
      g_autofree char *anonymous = g_strdup_printf ("`%u", g_strv_length (arguments));

      append_generic (label, anonymous, arguments, depth);
    }
  return g_string_free (label, FALSE);
}

static void append_method (GString *label, GString *notes, const char *method, guint depth);

/* As an argument, the generated type of an async method goes by that method's name alone. */
static char *
state_machine_label (const char *method, guint depth)
{
  g_autoptr (GString) notes = g_string_new (NULL);
  GString *label = g_string_new (NULL);

  append_method (label, notes, method, 0);
  return g_string_free (g_string_append (label, depth == 0 ? " (async)" : ""), FALSE);
}

static char *
type_label (const char *type, guint depth)
{
  g_auto (TypeParts) parts = split_type (type);
  g_autofree char *name = NULL;
  g_autofree char *source = NULL;
  guint length = g_strv_length (parts.nesting);
  gsize name_length = parts.suffix - type;
  const char *rest = "";

  if (depth > ARGUMENT_DEPTH_LIMIT)
    return g_strdup ("…");
  for (gsize i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (strlen (keywords[i].type) == name_length && g_str_has_prefix (type, keywords[i].type))
      return g_strconcat (keywords[i].keyword, parts.suffix, NULL);

  source = split_generated (parts.nesting[length - 1], &rest);
  if (source != NULL && rest[0] == 'd')
    return state_machine_label (source, depth);
  name = join_nesting (&parts, length, depth);
  return g_strconcat (name, parts.suffix, NULL);
}

char *
ember_dotnet_type_label (const char *type)
{
  return type_label (type, 0);
}

static void
add_note (GString *notes, const char *note)
{
  g_string_append_printf (notes, "%s%s", notes->len > 0 ? ", " : "", note);
}

static void
append_plain_method (GString *label, GString *notes, const char *method)
{
  if (g_str_equal (method, ".ctor") || g_str_equal (method, ".cctor"))
    {
      g_string_append (label, method[2] == 't' ? "new" : "static init");
      return;
    }

  /* An explicit implementation is prefixed with its interface. */
  method = after_last_dot (method);
  for (gsize i = 0; i < G_N_ELEMENTS (accessors); i++)
    if (g_str_has_prefix (method, accessors[i].prefix) && method[strlen (accessors[i].prefix)] != '\0')
      {
        g_string_append (label, method + strlen (accessors[i].prefix));
        add_note (notes, accessors[i].note);
        return;
      }
  g_string_append (label, method);
}

static void
append_method (GString *label, GString *notes, const char *method, guint depth)
{
  const char *rest = "";
  g_autofree char *source = depth < NESTING_LIMIT ? split_generated (method, &rest) : NULL;

  if (source == NULL)
    {
      append_plain_method (label, notes, method);
      return;
    }

  append_method (label, notes, source, depth + 1);
  if (g_str_has_prefix (rest, "g__"))
    g_string_append_printf (label, ".%.*s", (int) strcspn (rest + 3, "|"), rest + 3);
  else if (g_str_has_prefix (rest, "b__"))
    {
      g_autofree char *note = g_strconcat ("lambda ", strrchr (rest, '_') + 1, NULL);

      add_note (notes, note);
    }
  else if (rest[0] == '\0')
    add_note (notes, "entry point");
}

/* The body of an async method or an iterator is MoveNext() of a generated type.
 * Returns: whether @type is such a one, in which case the method is appended. */
static gboolean
append_state_machine (GString *label,
                      GString *notes,
                      const char *type,
                      const char *method,
                      const char *signature)
{
  const char *rest = "";
  g_autofree char *source = split_generated (type, &rest);

  if (source == NULL || rest[0] != 'd')
    return FALSE;

  /* In the name of a type, the compiler spells the dots of an interface's name as dashes. */
  append_method (label, notes, g_strdelimit (source, "-", '.'), 0);
  if (!g_str_equal (method, "MoveNext"))
    add_note (notes, after_last_dot (method));
  else
    add_note (notes, strstr (signature, "bool") != NULL ? "iterator" : "async");
  return TRUE;
}

/* Two lists of type arguments would leave no room for the method. */
static const char *
without_generic_outer_type (const char *type)
{
  const char *inner = after_last_dot (type);

  return inner > type + 1 && inner[-2] == '>' && g_str_has_suffix (inner, ">") ? inner : type;
}

EmberDotnetName
ember_dotnet_name_parse (const char *type, const char *method, const char *signature)
{
  g_auto (TypeParts) parts = split_type (type);
  g_autoptr (GString) member = g_string_new (NULL);
  g_autoptr (GString) notes = g_string_new (NULL);
  guint length = g_strv_length (parts.nesting);
  EmberDotnetName self = { .name_space = g_steal_pointer (&parts.name_space) };

  if (length > 1 && append_state_machine (member, notes, parts.nesting[length - 1], method, signature))
    length--;
  else
    append_method (member, notes, method, 0);

  /* Closures belong, for the reader, to the type whose method made them. */
  while (length > 1 && g_str_has_prefix (parts.nesting[length - 1], "<>c"))
    length--;
  self.type = join_nesting (&parts, length, 0);

  if (g_str_equal (member->str, "new"))
    g_string_append_printf (member, " %s", self.type);
  if (notes->len > 0)
    g_string_append_printf (member, " (%s)", notes->str);
  self.short_label = g_strdup (member->str);
  if (g_str_has_prefix (member->str, "new ") || self.type[0] == '\0')
    self.label = g_strdup (member->str);
  else
    self.label = g_strconcat (without_generic_outer_type (self.type), ".", member->str, NULL);
  return self;
}

void
ember_dotnet_name_clear (EmberDotnetName *self)
{
  g_free (self->name_space);
  g_free (self->type);
  g_free (self->label);
  g_free (self->short_label);
}

gboolean
ember_dotnet_perf_name_parse (const char *text, EmberDotnetMethod *self)
{
  const char *colons = strstr (text, "::");
  /* The return type may have brackets too, but those of the module stand alone and come last. */
  const char *closing = colons != NULL ? g_strrstr_len (text, colons - text, "] ") : NULL;
  const char *opening = closing != NULL ? g_strrstr_len (text, closing - text, "[") : NULL;
  const char *parameters;
  const char *end;

  if (opening == NULL || (opening > text && opening[-1] != ' '))
    return FALSE;

  /* Tools that fold stacks cut the parameters off. After them comes only the JIT's tier. */
  parameters = find_outside_brackets (colons + 2, "([");
  end = *parameters == '(' ? strrchr (parameters, ')') : NULL;
  self->module = g_strndup (opening + 1, closing - opening - 1);
  self->type = g_strndup (closing + 2, colons - closing - 2);
  self->method = g_strndup (colons + 2, parameters - colons - 2);
  self->signature = g_strdup_printf ("%.*s %.*s", (int) (opening - text), text,
                                     end != NULL ? (int) (end + 1 - parameters) : 0, parameters);
  return TRUE;
}

void
ember_dotnet_method_clear (EmberDotnetMethod *self)
{
  g_free (self->module);
  g_free (self->type);
  g_free (self->method);
  g_free (self->signature);
}
