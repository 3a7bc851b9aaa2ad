#pragma once

#include "ember-name-list.h"

/* An ELF file: a binary, or the debug file that was split from one. For one thread. */
typedef struct
{
  struct Elf *elf;
  char *path;
  char *build_id; /* hexadecimal; may be empty */
  guint64 inode;

  /*< private >*/
  gpointer image;
} EmberElf;

/* Both return (transfer full), or NULL if there is no such ELF file. */
EmberElf *ember_elf_open (const char *path);
EmberElf *ember_elf_open_own_vdso (void);
void ember_elf_free (EmberElf *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberElf, ember_elf_free)

/* Returns: whether there is a section called @name, with its content. */
gboolean ember_elf_has_section (const EmberElf *self, const char *name);
gboolean ember_elf_has_dwarf (const EmberElf *self);

/* Returns: (nullable): the name of the debug file, with its checksum in @checksum. */
const char *ember_elf_get_debug_link (const EmberElf *self, guint32 *checksum);
guint32 ember_elf_compute_checksum (const EmberElf *self);

/* Turns a place in the file into the address that symbols and DWARF know it by. */
gboolean ember_elf_find_address (const EmberElf *self, guint64 offset, guint64 *address);
/* Returns: the address of the first page of code. */
guint64 ember_elf_find_code (const EmberElf *self);

/* Adds the functions, and the stubs that call other modules'. @texts keeps the names that are not the file's.
 */
void ember_elf_list_functions (const EmberElf *self, EmberNameList *list, GStringChunk *texts);

/* Returns: (transfer full) */
char *ember_build_id_to_text (const guint8 *bytes, gsize size);
/* perf.data has room for 20 bytes, so a longer id is cut there, and older files pad a shorter one. */
gboolean ember_build_id_matches (const char *recorded, const char *found);
