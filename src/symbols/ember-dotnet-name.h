#pragma once

#include <glib.h>

/* A .NET method as its author would spell it, in place of the compiler's spelling. */
typedef struct
{
  char *name_space;  /* Shop.Orders */
  char *type;        /* Basket<T> */
  char *label;       /* Basket<T>.TotalAsync (async) */
  char *short_label; /* TotalAsync (async) */
} EmberDotnetName;

/* The arguments are the three strings of the runtime's method events. A name that fits no known
 * pattern stays as it is. */
EmberDotnetName ember_dotnet_name_parse (const char *type, const char *method, const char *signature);
void ember_dotnet_name_clear (EmberDotnetName *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberDotnetName, ember_dotnet_name_clear)

/* Returns: (transfer full): such as "List<string>[]" for
 * "System.Collections.Generic.List`1[System.String][]". */
char *ember_dotnet_type_label (const char *type);

/* A method as the runtime's method events would give it. */
typedef struct
{
  char *module;
  char *type;
  char *method;
  char *signature;
} EmberDotnetMethod;

/* Reads a name from the runtime's perf map: "bool [Shop] Shop.Validator::Check(string)[QuickJitted]".
 * Returns: FALSE, leaving @self alone, if @text is not of that form. */
gboolean ember_dotnet_perf_name_parse (const char *text, EmberDotnetMethod *self);
void ember_dotnet_method_clear (EmberDotnetMethod *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberDotnetMethod, ember_dotnet_method_clear)
