#pragma once

#include "ember-database.h"
#include "ember-model.h"

/* What an index knows of native code beyond its names: the modules, the source lines, and the files
 * that these were read from. Most traces have none of it. */

/* Sealed recordings hold these numbers, so new ones go at the end. */
typedef enum
{
  EMBER_MODULE_HAS_LINES,
  EMBER_MODULE_HAS_SYMBOLS,
  EMBER_MODULE_STRIPPED,
  EMBER_MODULE_NOT_FOUND,
  EMBER_MODULE_MISMATCHED, /* a file was found and refused */
  EMBER_MODULE_UNVERIFIED, /* named from a file that may not be the one that ran */
  EMBER_MODULE_JIT,
  EMBER_MODULE_PRECOMPILED, /* a .NET assembly's ReadyToRun code */
  EMBER_MODULE_KERNEL,
  EMBER_MODULE_UNMAPPED, /* addresses that belong to no module */
  EMBER_MODULE_UNKNOWN,  /* the trace came with its names, or without them */
  EMBER_N_MODULE_STATES,
} EmberModuleState;

typedef struct
{
  const char *name;     /* as in EmberFunction */
  const char *path;     /* as recorded */
  const char *build_id; /* hexadecimal; may be empty */
  const char *file;     /* what was read or refused; may be empty */
  EmberModuleState state;
} EmberModule;

typedef struct
{
  guint32 file; /* a string id, or 0 */
  guint32 line;
} EmberSourceLine;

/* A file that was looked for. The index is stale once its stamp is another. */
typedef struct
{
  const char *path;
  const char *stamp;
} EmberOutsideFile;

typedef struct
{
  GArray *modules;       /* of EmberModule */
  GArray *outside_files; /* of EmberOutsideFile */
  GArray *lines;         /* of EmberSourceLine, by stack; it may end early */

  /*< private >*/
  GStringChunk *texts;
} EmberNativeCode;

/* Call this before any of the next three. */
void ember_native_code_create_tables (EmberDatabase *database);
void ember_native_code_store_module (EmberDatabase *database, const EmberModule *module);
void ember_native_code_store_line (EmberDatabase *database, guint32 frame, EmberSourceLine line);
void ember_native_code_store_outside_file (EmberDatabase *database, const EmberOutsideFile *file);

/* A failure sticks to @database. Returns: (transfer full): never NULL. */
EmberNativeCode *ember_native_code_load (EmberDatabase *database, guint n_stacks, guint n_strings);
void ember_native_code_free (EmberNativeCode *self);

static inline EmberSourceLine
ember_native_code_line (const EmberNativeCode *self, guint32 stack)
{
  return stack < self->lines->len ? g_array_index (self->lines, EmberSourceLine, stack)
                                  : (EmberSourceLine){ 0 };
}
