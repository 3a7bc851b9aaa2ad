#pragma once

#include "ember-index.h"
#include "ember-query.h"

/* What a frame or a row stands for: a method, or all methods of a type, namespace or module.
 * It is described as a function is. Symbol 0 is the root of every tree.
 *
 * A symbol's id is that of its first function, so `symbol_of_function` also takes a symbol of one
 * grouping to its place in another. */
typedef EmberFunction EmberSymbol;

typedef struct
{
  GArray *symbols; /* of EmberSymbol */
  guint32 *symbol_of_function;
  guint32 n_functions;

  /*< private >*/
  GStringChunk *texts;
} EmberSymbolTable;

/* @index must outlive the result. */
EmberSymbolTable *ember_symbol_table_new (const EmberIndex *index, EmberGrouping grouping);
/* The copy borrows its texts from @self. */
EmberSymbolTable *ember_symbol_table_copy (const EmberSymbolTable *self);
EmberSymbolTable *ember_symbol_table_ref (EmberSymbolTable *self);
void ember_symbol_table_unref (EmberSymbolTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSymbolTable, ember_symbol_table_unref)

static inline const EmberSymbol *
ember_symbol_table_get (const EmberSymbolTable *self, guint32 id)
{
  return &g_array_index (self->symbols, EmberSymbol, id);
}

/* Looks for @text in names and labels, without regard to case.
 * Returns: (transfer full): a byte for each symbol, 1 if it matches. */
guint8 *ember_symbol_table_search (const EmberSymbolTable *self, const char *text);

/* Returns: (transfer full): the label of @symbol with its namespace in front. */
char *ember_symbol_dup_qualified_label (const EmberSymbol *symbol);
