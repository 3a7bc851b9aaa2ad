#include "ember-providers.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ember-error.h"

#define LEVEL_INFORMATIONAL 4

/* Collections, modules, methods, exceptions, the thread pool and locks. Level 5 adds allocations. */
#define RUNTIME(level) EMBER_PROVIDER_RUNTIME ":0x100001C01D:" level
#define WAIT_HANDLES "," EMBER_PROVIDER_RUNTIME ":0x40000000000:5"
/* Every preset counts requests, so that two recordings can be compared per request. The tasks'
 * keyword makes the ids that join the start of a request to its end. */
#define BASICS                                                                                               \
  ",System.Runtime:0:4:EventCounterIntervalSec=1,Microsoft.AspNetCore.Hosting:0:4:EventCounterIntervalSec=1" \
  ",System.Threading.Tasks.TplEventSource:0x80:4"
#define NETWORK "," EMBER_PROVIDER_HTTP ":0:4,System.Net.Sockets:0:4"

/* A rule that begins with "-" gives only the properties that it names, which keeps parameters and
 * connection strings out. Npgsql's Activities carry the latter, so its own provider is used. */
#define ENTITY_FRAMEWORK \
  "Microsoft.EntityFrameworkCore/Microsoft.EntityFrameworkCore.Database.Command.Command"
#define SQL_CLIENT(package)                                                                 \
  "SqlClientDiagnosticListener/" package                                                    \
  ".Data.SqlClient.WriteCommandBefore:-OperationId;Command.CommandText\n"                   \
  "SqlClientDiagnosticListener/" package ".Data.SqlClient.WriteCommandAfter:-OperationId\n" \
  "SqlClientDiagnosticListener/" package ".Data.SqlClient.WriteCommandError:-OperationId\n"
/* ASP.NET Core writes the Stop event only if the other two are wanted as well. */
#define REQUEST "Microsoft.AspNetCore/Microsoft.AspNetCore.Hosting.HttpRequestIn"
#define STATUS_RULES REQUEST ":-\n" REQUEST ".Start:-\n" REQUEST ".Stop:-Response.StatusCode"
#define ENTITY_FRAMEWORK_RULES                                                   \
  ENTITY_FRAMEWORK "Executing:-CommandId;Command.CommandText\n" ENTITY_FRAMEWORK \
                   "Executed:-CommandId\n" ENTITY_FRAMEWORK "Error:-CommandId\n"
#define RULES ENTITY_FRAMEWORK_RULES SQL_CLIENT ("Microsoft") SQL_CLIENT ("System") STATUS_RULES
#define COMMANDS \
  ",Npgsql.Sql:0:4,Microsoft-Diagnostics-DiagnosticSource:2:4:FilterAndPayloadSpecs=\"" RULES "\""

const EmberPreset ember_presets[] = {
  { "cpu", N_ ("Slow Code"), N_ ("Which methods take the time? Samples, collections, locks and requests."),
    /* xgettext:no-c-format */
    N_ ("Costs a few percent, or 40% on a server saturated with tiny requests"), TRUE, RUNTIME ("4") BASICS },
  { "memory", N_ ("Allocations"), N_ ("What allocates, and what do collections cost? No samples."),
    /* xgettext:no-c-format */
    N_ ("Costs a stack for every 100 kB allocated, and 20% on a saturated server"), FALSE,
    RUNTIME ("5") BASICS },
  { "waits", N_ ("Waits and I/O"), N_ ("What do threads wait for? Samples, locks, wait handles and sockets."),
    /* xgettext:no-c-format */
    N_ ("Costs a stack for every wait, and 45% on a saturated server"), TRUE,
    RUNTIME ("4") WAIT_HANDLES BASICS NETWORK },
  { "requests", N_ ("Requests and Queries"),
    N_ ("Why is a request slow? Samples, HTTP calls and database commands, without their parameters."),
    /* xgettext:no-c-format */
    N_ ("Costs several events for every call and command, and 50% on a saturated server"), TRUE,
    RUNTIME ("4") BASICS NETWORK COMMANDS },
  { "full", N_ ("Everything"), N_ ("All of the others together, for when the question is not yet clear."),
    N_ ("The highest overhead, and the largest file"), TRUE,
    RUNTIME ("5") WAIT_HANDLES BASICS NETWORK COMMANDS },
  { NULL },
};

const EmberPreset *
ember_preset_find (const char *id)
{
  for (const EmberPreset *preset = ember_presets; preset->id != NULL; preset++)
    if (g_strcmp0 (preset->id, id) == 0)
      return preset;
  return NULL;
}

static void
provider_clear (gpointer data)
{
  g_free (((EmberProvider *) data)->name);
  g_free (((EmberProvider *) data)->arguments);
}

GArray *
ember_providers_new (void)
{
  GArray *providers = g_array_new (FALSE, FALSE, sizeof (EmberProvider));

  g_array_set_clear_func (providers, provider_clear);
  return providers;
}

EmberProvider *
ember_providers_find (GArray *providers, const char *name)
{
  for (guint i = 0; i < providers->len; i++)
    if (g_ascii_strcasecmp (g_array_index (providers, EmberProvider, i).name, name) == 0)
      return &g_array_index (providers, EmberProvider, i);
  return NULL;
}

static gboolean
refuse (GError **error, const char *provider, const char *problem)
{
  /* Translators: one provider as the user wrote it, and what is wrong with it. */
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("“%s” is not NAME[:KEYWORDS[:LEVEL[:KEY=VALUE;…]]]: %s"), provider, problem);
  return FALSE;
}

static gboolean
parse_keywords (const char *text, guint64 *keywords)
{
  if (g_str_equal (text, "*") || g_str_equal (text, "-1"))
    *keywords = G_MAXUINT64;
  else if (text[0] != '\0')
    return g_ascii_string_to_unsigned (text + (g_ascii_strncasecmp (text, "0x", 2) == 0 ? 2 : 0), 16, 0,
                                       G_MAXUINT64, keywords, NULL);
  return TRUE;
}

static gboolean
parse_level (const char *text, guint *level)
{
  static const char *const names[] = {
    "LogAlways", "Critical", "Error", "Warning", "Informational", "Verbose"
  };
  guint64 number;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_ascii_strcasecmp (text, names[i]) == 0)
      {
        *level = i;
        return TRUE;
      }
  if (!g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT8, &number, NULL))
    return text[0] == '\0';
  *level = (guint) MIN (number, G_N_ELEMENTS (names) - 1);
  return TRUE;
}

static void
merge (GArray *providers, const EmberProvider *wanted)
{
  EmberProvider *provider = ember_providers_find (providers, wanted->name);

  if (provider == NULL)
    {
      EmberProvider copy = { g_strdup (wanted->name), wanted->keywords, wanted->level,
                             g_strdup (wanted->arguments) };

      g_array_append_val (providers, copy);
      return;
    }

  /* Level 0 lets everything through. */
  provider->keywords |= wanted->keywords;
  provider->level = provider->level == 0 || wanted->level == 0 ? 0 : MAX (provider->level, wanted->level);
  if (wanted->arguments[0] != '\0')
    {
      g_free (provider->arguments);
      provider->arguments = g_strdup (wanted->arguments);
    }
}

static gboolean
add_one (GArray *providers, const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", 4);
  guint n_parts = g_strv_length (parts);
  g_autoptr (GString) arguments = g_string_new (n_parts > 3 ? parts[3] : "");
  EmberProvider provider = { n_parts > 0 ? g_strstrip (parts[0]) : "", 0, LEVEL_INFORMATIONAL };

  if (provider.name[0] == '\0')
    return refuse (error, text, _ ("it has no name"));
  if (n_parts > 1 && !parse_keywords (g_strstrip (parts[1]), &provider.keywords))
    return refuse (error, text, _ ("the keywords are a hexadecimal number"));
  if (n_parts > 2 && !parse_level (g_strstrip (parts[2]), &provider.level))
    return refuse (error, text, _ ("the level is 0 to 5, or a name such as Informational or Verbose"));
  if (arguments->len > 0 && strchr (arguments->str, '=') == NULL)
    return refuse (error, text, _ ("an argument needs a value"));

  g_string_replace (arguments, "\\r", "\r", 0);
  g_string_replace (arguments, "\\n", "\n", 0);
  provider.arguments = arguments->str;
  merge (providers, &provider);
  return TRUE;
}

gboolean
ember_providers_add (GArray *providers, const char *spec, GError **error)
{
  gboolean is_quoted = FALSE;
  const char *start = spec;

  for (const char *end = spec;; end++)
    {
      is_quoted ^= *end == '"';
      if (*end == '\0' && is_quoted)
        return refuse (error, start, _ ("a quotation mark is not closed"));
      if (*end == '\0' || (*end == ',' && !is_quoted))
        {
          g_autofree char *text = g_strndup (start, end - start);

          if (!add_one (providers, text, error))
            return FALSE;
          start = end + 1;
        }
      if (*end == '\0')
        return TRUE;
    }
}

char *
ember_providers_to_spec (const GArray *providers)
{
  GString *spec = g_string_new (NULL);

  for (guint i = 0; i < providers->len; i++)
    {
      const EmberProvider *provider = &g_array_index (providers, EmberProvider, i);

      g_string_append_printf (spec, "%s%s:0x%" G_GINT64_MODIFIER "X:%u%s%s", i > 0 ? "," : "", provider->name,
                              provider->keywords, provider->level, provider->arguments[0] != '\0' ? ":" : "",
                              provider->arguments);
    }
  g_string_replace (spec, "\r", "\\r", 0);
  g_string_replace (spec, "\n", "\\n", 0);
  return g_string_free (spec, FALSE);
}
