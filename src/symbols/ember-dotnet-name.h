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
