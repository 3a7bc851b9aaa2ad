#include "ember-native-name.h"

#include <string.h>
/* Or else the header declares basename() again, and differently. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#define ELIDED "<…>"
/* Back references let a short symbol stand for a name of any length. */
#define LENGTH_LIMIT 16384

static void
append_bounded (const char *text, size_t length, void *name)
{
  if (((GString *) name)->len < LENGTH_LIMIT)
    g_string_append_len (name, text, (gssize) length);
}

/* Returns: (transfer full) (nullable) */
static char *
demangle (const char *symbol)
{
  g_autoptr (GString) name = g_string_new (NULL);
  /* Compilers name the pieces that they split off ".cold", ".isra.0" and so on. */
  g_autofree char *whole = g_strndup (symbol, strcspn (symbol, "."));

  if (!g_str_has_prefix (symbol, "_Z") && !g_str_has_prefix (symbol, "_R"))
    return NULL;
  /* Rust's older scheme is valid C++ too, so it goes first. */
  if (rust_demangle_callback (symbol, 0, append_bounded, name) ||
      cplus_demangle_v3_callback (whole, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP, append_bounded,
                                  g_string_truncate (name, 0)))
    return g_utf8_make_valid (name->str, -1);
  return NULL;
}

/* Returns: where the parameters of @name begin, or its end. */
static const char *
find_parameters (const char *name)
{
  const char *end = name + strlen (name);
  const char *position = strrchr (name, ')');
  int depth = 0;

  if (position == NULL || position[1 + strspn (position + 1, " &constvlaie")] != '\0')
    return end;
  while ((depth += (*position == ')') - (*position == '(')) > 0 && position > name)
    position--;
  if (position == name || position[-1] == ' ' ||
      (position - name >= 8 && strncmp (position - 8, "operator()", 10) == 0))
    return end;
  return position;
}

static gboolean
is_operator (const char *scope)
{
  return g_str_has_prefix (scope, "operator") && !g_ascii_isalnum (scope[8]) && scope[8] != '_';
}

/* Returns: the first @wanted in @text that no brackets enclose, or the end. */
static const char *
find_outside_brackets (const char *text, const char *wanted)
{
  for (int depth = 0; *text != '\0'; text++)
    {
      if (depth <= 0 && g_str_has_prefix (text, wanted))
        break;
      if (g_str_has_prefix (text, "->"))
        text++;
      else
        depth += (strchr ("<([{", *text) != NULL) - (strchr (">)]}", *text) != NULL);
    }
  return text;
}

/* Template arguments become an ellipsis; parameters and ABI tags go. */
static char *
shorten_scope (const char *scope)
{
  const char *arguments = strchr (scope, '<');
  gsize length = strcspn (scope, "<([");

  if (is_operator (scope) || length == 0 || scope[0] == '{')
    return g_strdup (scope);
  return g_strdup_printf ("%.*s%s", (int) length, scope,
                          arguments != NULL && arguments < scope + strcspn (scope, "(") ? ELIDED : "");
}

/* Rust spells a method "<path::Type as Trait>::method". Returns: (transfer full): "path::Type::method". */
static char *
without_trait (const char *name)
{
  const char *closing = name[0] == '<' ? find_outside_brackets (name + 1, ">") : "";
  const char *trait;

  if (*closing == '\0')
    return g_strdup (name);
  trait = MIN (find_outside_brackets (name + 1, " as "), closing);
  return g_strdup_printf ("%.*s%s", (int) (trait - name - 1), name + 1, closing + 1);
}

static GPtrArray *
split_scopes (const char *name)
{
  g_autofree char *path = without_trait (name);
  GPtrArray *scopes = g_ptr_array_new_null_terminated (4, g_free, TRUE);

  for (const char *start = path; *start != '\0';)
    {
      const char *end = is_operator (start) ? start + strlen (start) : find_outside_brackets (start, "::");
      g_autofree char *scope = g_strndup (start, end - start);

      /* Rust puts "::" before type arguments and "<impl …>" too. */
      if (scopes->len == 0 || scope[0] != '<')
        if (!g_str_equal (scope, "(anonymous namespace)") && scope[0] != '\0')
          g_ptr_array_add (scopes, shorten_scope (scope));
      start = *end != '\0' ? end + 2 : end;
    }
  return scopes;
}

/* Returns: (transfer full): the innermost scope, which is taken off, or an empty string. */
static char *
pop (GPtrArray *scopes)
{
  return scopes->len > 0 ? g_ptr_array_steal_index (scopes, scopes->len - 1) : g_strdup ("");
}

/* A closure goes by the function that it is written in. Returns: (transfer full): a note, or "". */
static char *
pop_closure (GPtrArray *scopes)
{
  for (guint i = 1; i < scopes->len; i++)
    {
      const char *scope = g_ptr_array_index (scopes, i);
      const char *number = strrchr (scope, '#');
      gboolean is_lambda = g_str_has_prefix (scope, "{lambda");
      char *note;

      if (!is_lambda && !g_str_has_prefix (scope, "{closure") && !g_str_equal (scope, "{{closure}}"))
        continue;
      note = g_strdup_printf (" (%s%s%.*s)", is_lambda ? "lambda" : "closure", number != NULL ? " " : "",
                              number != NULL ? (int) strcspn (number + 1, "}") : 0,
                              number != NULL ? number + 1 : "");
      g_ptr_array_set_size (scopes, (int) i);
      return note;
    }
  return g_strdup ("");
}

/* A mangled name does not tell a class from a namespace, so this goes by the signs that there are. */
static gboolean
is_type (const char *scope, const char *member, const char *signature)
{
  return g_ascii_isupper (scope[0]) || g_str_has_suffix (scope, ELIDED) || member[0] == '~' ||
         g_str_equal (scope, member) || g_str_has_suffix (signature, " const");
}

static void
fill_labels (EmberNativeName *self)
{
  g_autoptr (GPtrArray) scopes = split_scopes (self->name);
  g_autofree char *note = pop_closure (scopes);
  g_autofree char *member = scopes->len > 0 ? pop (scopes) : g_strdup (self->name);
  gboolean has_type = scopes->len > 0 && is_type (g_ptr_array_index (scopes, scopes->len - 1), member,
                                                  note[0] == '\0' ? self->signature : "");

  self->type = has_type ? pop (scopes) : g_strdup ("");
  self->name_space = g_strjoinv ("::", (GStrv) scopes->pdata);
  self->short_label = g_strconcat (member, note, NULL);
  self->label = g_strconcat (self->type, has_type ? "::" : "", self->short_label, NULL);
}

EmberNativeName
ember_native_name_parse (const char *symbol)
{
  const char *suffix = g_str_has_suffix (symbol, "@plt") ? "@plt" : "";
  g_autofree char *bare = g_strndup (symbol, strlen (symbol) - strlen (suffix));
  g_autofree char *demangled = demangle (bare);
  const char *text = demangled != NULL ? demangled : bare;
  gboolean is_known = demangled != NULL || strstr (text, "::") != NULL;
  const char *parameters = is_known ? find_parameters (text) : text + strlen (text);
  EmberNativeName self = { g_strdup_printf ("%.*s%s", (int) (parameters - text), text, suffix),
                           g_strdup (parameters) };

  if (is_known)
    fill_labels (&self);
  else
    self = (EmberNativeName){ self.name,     self.signature,    g_strdup (""),
                              g_strdup (""), g_strdup (symbol), g_strdup (symbol) };
  return self;
}

void
ember_native_name_clear (EmberNativeName *self)
{
  g_free (self->name);
  g_free (self->signature);
  g_free (self->name_space);
  g_free (self->type);
  g_free (self->label);
  g_free (self->short_label);
}
