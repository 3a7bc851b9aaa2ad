#include "ember-symbol-table.h"

#include <string.h>

static char *
qualify (const char *name_space, const char *name)
{
  return g_strconcat (name_space, name_space[0] != '\0' ? "." : "", name, NULL);
}

/* Returns: (transfer full): the name of the symbol that @function belongs to. */
static char *
name_of (const EmberFunction *function, EmberGrouping grouping)
{
  const char *parameters = strchr (function->signature, '(');

  if (function->role == EMBER_ROLE_UNNAMED || function->role == EMBER_ROLE_CUT_MARKER)
    return g_strdup (function->name);

  switch (grouping)
    {
    case EMBER_BY_SIGNATURE:
      return g_strconcat (function->name, parameters, NULL);
    case EMBER_BY_TYPE:
      return qualify (function->name_space, function->type);
    case EMBER_BY_NAMESPACE:
      return g_strdup (function->name_space[0] != '\0' ? function->name_space : "[no namespace]");
    case EMBER_BY_MODULE:
      return g_strdup (function->module[0] != '\0' ? function->module : "[unknown module]");
    default:
      return g_strdup (function->name);
    }
}

static EmberSymbol
describe (EmberSymbolTable *self, const EmberFunction *function, EmberGrouping grouping, const char *name)
{
  EmberSymbol symbol = *function;

  if (g_str_equal (name, function->name))
    return symbol;

  symbol.name = g_string_chunk_insert (self->texts, name);
  if (grouping == EMBER_BY_SIGNATURE)
    {
      g_autofree char *label = g_strconcat (function->label, name + strlen (function->name), NULL);

      symbol.label = g_string_chunk_insert (self->texts, label);
      return symbol;
    }

  symbol.label = grouping == EMBER_BY_TYPE ? function->type : symbol.name;
  symbol.short_label = symbol.label;
  symbol.name_space = grouping == EMBER_BY_TYPE ? function->name_space : "";
  symbol.signature = "";
  symbol.role = EMBER_ROLE_NONE;
  return symbol;
}

EmberSymbolTable *
ember_symbol_table_new (const EmberIndex *index, EmberGrouping grouping)
{
  EmberSymbolTable *self = g_atomic_rc_box_new0 (EmberSymbolTable);
  g_autoptr (GHashTable) ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  self->texts = g_string_chunk_new (1 << 12);
  self->symbols = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (EmberSymbol)),
                                       ember_index_function (index, 0), 1);
  self->n_functions = index->functions->len;
  self->symbol_of_function = g_new0 (guint32, index->functions->len);

  for (guint32 i = 1; i < index->functions->len; i++)
    {
      const EmberFunction *function = ember_index_function (index, i);
      g_autofree char *name = name_of (function, grouping);
      char *key = grouping == EMBER_BY_MODULE ? g_utf8_casefold (name, -1) : g_strdup (name);
      guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (ids, key));
      EmberSymbol symbol =
          id == 0 ? describe (self, function, grouping, name) : *ember_symbol_table_get (self, id);

      id = id == 0 ? i : id;
      g_array_append_val (self->symbols, symbol);
      g_hash_table_insert (ids, key, GUINT_TO_POINTER (id));
      self->symbol_of_function[i] = id;
    }
  return self;
}

EmberSymbolTable *
ember_symbol_table_copy (const EmberSymbolTable *self)
{
  EmberSymbolTable *copy = g_atomic_rc_box_new0 (EmberSymbolTable);

  copy->symbols = g_array_copy (self->symbols);
  copy->n_functions = self->n_functions;
  copy->symbol_of_function = g_memdup2 (self->symbol_of_function, self->n_functions * sizeof (guint32));
  return copy;
}

EmberSymbolTable *
ember_symbol_table_ref (EmberSymbolTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
table_clear (gpointer data)
{
  EmberSymbolTable *self = data;

  g_array_unref (self->symbols);
  g_free (self->symbol_of_function);
  g_clear_pointer (&self->texts, g_string_chunk_free);
}

void
ember_symbol_table_unref (EmberSymbolTable *self)
{
  g_atomic_rc_box_release_full (self, table_clear);
}

guint8 *
ember_symbol_table_search (const EmberSymbolTable *self, const char *text)
{
  g_autofree char *wanted = g_utf8_casefold (text, -1);
  guint8 *matches = g_malloc0 (self->symbols->len);

  for (guint32 id = 1; id < self->symbols->len; id++)
    {
      const EmberSymbol *symbol = ember_symbol_table_get (self, id);
      g_autofree char *both = g_strconcat (symbol->name, "\n", symbol->name_space, ".", symbol->label, NULL);
      g_autofree char *folded = g_utf8_casefold (both, -1);

      matches[id] = strstr (folded, wanted) != NULL;
    }
  return matches;
}

char *
ember_symbol_dup_qualified_label (const EmberSymbol *symbol)
{
  g_autofree char *type =
      qualify (symbol->name_space, symbol->label + (g_str_has_prefix (symbol->label, "new ") ? 4 : 0));

  return g_strconcat (g_str_has_prefix (symbol->label, "new ") ? "new " : "", type, NULL);
}
