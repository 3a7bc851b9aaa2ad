#include "ember-binary.h"

#include <elfutils/libdw.h>

struct _EmberBinary
{
  /* Any of these may be NULL. */
  EmberElf *file;
  EmberElf *debug_file;
  EmberDebugInfo *debug_info;
  Dwarf_CFI *rules;
  char *refused;

  gboolean is_doubtful;
  guint64 code_offset;
  EmberNameList *names;
  GStringChunk *texts;
};

EmberBinary *
ember_binary_open (EmberFileFinder *finder, const EmberBinaryIdentity *identity)
{
  EmberBinary *self = g_new0 (EmberBinary, 1);
  const EmberElf *dwarf_file;

  self->code_offset = identity->code_offset;
  self->names = ember_name_list_new ();
  self->texts = g_string_chunk_new (1 << 12);
  self->file = ember_file_finder_find_binary (finder, identity->path, identity->build_id, &self->refused);
  if (self->file == NULL || !ember_elf_has_dwarf (self->file))
    self->debug_file = ember_file_finder_find_debug_file (finder, identity->path, identity->build_id,
                                                          self->file, &self->refused);

  if (self->file != NULL)
    {
      /* perf notes the build ids only of modules that it sampled, not of their callers. */
      self->is_doubtful = identity->build_id[0] == '\0' && identity->inode != self->file->inode;
      self->rules = dwarf_getcfi_elf (self->file->elf);
      ember_elf_list_functions (self->file, self->names, self->texts);
    }
  if (self->debug_file != NULL)
    ember_elf_list_functions (self->debug_file, self->names, self->texts);

  dwarf_file = self->debug_file != NULL ? self->debug_file : self->file;
  if (dwarf_file != NULL)
    self->debug_info = ember_debug_info_new (dwarf_file, finder);
  return self;
}

void
ember_binary_free (EmberBinary *self)
{
  if (self->rules != NULL)
    dwarf_cfi_end (self->rules);
  g_clear_pointer (&self->debug_info, ember_debug_info_free);
  g_clear_pointer (&self->debug_file, ember_elf_free);
  g_clear_pointer (&self->file, ember_elf_free);
  ember_name_list_free (self->names);
  g_string_chunk_free (self->texts);
  g_free (self->refused);
  g_free (self);
}

EmberBinaryFindings
ember_binary_get_findings (const EmberBinary *self)
{
  const EmberElf *source = self->debug_file != NULL ? self->debug_file : self->file;

  if (source == NULL)
    return (EmberBinaryFindings){ .refused = self->refused, .build_id = "" };
  return (EmberBinaryFindings){ source->path,
                                self->refused,
                                source->build_id,
                                ember_elf_has_section (source, ".symtab"),
                                ember_elf_has_dwarf (source),
                                self->is_doubtful };
}

static gboolean
find_address (const EmberBinary *self, guint64 offset, guint64 *address)
{
  if (self->file != NULL)
    return ember_elf_find_address (self->file, offset, address);
  if (self->debug_file == NULL)
    return FALSE;
  /* A debug file keeps the addresses of the segments, but not their offsets. */
  *address = offset - self->code_offset + ember_elf_find_code (self->debug_file);
  return TRUE;
}

void
ember_binary_describe (EmberBinary *self, guint64 offset, GArray *frames)
{
  const char *symbol;
  guint64 address;

  g_array_set_size (frames, 0);
  if (!find_address (self, offset, &address))
    return;
  if (self->debug_info != NULL)
    ember_debug_info_describe (self->debug_info, address, frames);
  if (frames->len == 0)
    g_array_append_vals (frames, &(EmberSourceFrame){ 0 }, 1);

  /* The symbol is the better name: DWARF leaves the scopes of a file's private functions out of theirs. */
  symbol = ember_name_list_lookup (self->names, address);
  if (symbol != NULL)
    g_array_index (frames, EmberSourceFrame, 0).name = symbol;
  else if (g_array_index (frames, EmberSourceFrame, 0).name == NULL)
    g_array_set_size (frames, 0);
}

EmberUnwindRule *
ember_binary_find_rule (EmberBinary *self, guint64 offset, const EmberArchitecture *architecture)
{
  EmberUnwindRule *rule;
  guint64 address;

  if (!find_address (self, offset, &address))
    return NULL;
  rule = ember_unwind_rule_new (self->rules, address, architecture);
  if (rule == NULL && self->debug_info != NULL)
    rule = ember_unwind_rule_new (ember_debug_info_get_rules (self->debug_info), address, architecture);
  return rule;
}
