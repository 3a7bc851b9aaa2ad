/* libdw's own way from an address to its scopes walks a whole unit each time, and needs
 * .debug_aranges, which clang does not write. So units and functions get sorted tables here. */

#include "ember-debug-info.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#define DEPTH_LIMIT 256

typedef struct
{
  guint64 start;
  guint64 end;
  Dwarf_Die entry;
} Extent;

struct _EmberDebugInfo
{
  Dwarf *dwarf;
  EmberElf *supplement_file;
  Dwarf *supplement;
  GArray *units;                 /* of Extent */
  GHashTable *functions_by_unit; /* arrays of Extent, by the unit's address in memory */
  GStringChunk *texts;
};

static void
add_extents (GArray *extents, Dwarf_Die *entry)
{
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;

  /* What the linker has dropped is left at address 0 or 1. */
  for (ptrdiff_t next = 0; (next = dwarf_ranges (entry, next, &base, &start, &end)) > 0;)
    if (start > 1 && start < end)
      g_array_append_vals (extents, &(Extent){ start, end, *entry }, 1);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const Extent *first = a;
  const Extent *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

static Dwarf_Die *
find_entry (GArray *extents, guint64 address)
{
  Extent *extent = (Extent *) extents->data;
  guint low = 0;

  for (guint high = extents->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (extent[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 && address < extent[low - 1].end ? &extent[low - 1].entry : NULL;
}

static void
attach_supplement (EmberDebugInfo *self, const EmberElf *file, EmberFileFinder *finder)
{
  const char *link;
  const void *id;
  ssize_t id_size = dwelf_dwarf_gnu_debugaltlink (self->dwarf, &link, &id);
  g_autofree char *build_id = id_size > 0 ? ember_build_id_to_text (id, id_size) : NULL;

  if (build_id != NULL)
    self->supplement_file = ember_file_finder_find_supplement (finder, file, link, build_id);
  if (self->supplement_file != NULL)
    self->supplement = dwarf_begin_elf (self->supplement_file->elf, DWARF_C_READ, NULL);
  if (self->supplement != NULL)
    dwarf_setalt (self->dwarf, self->supplement);
}

EmberDebugInfo *
ember_debug_info_new (const EmberElf *file, EmberFileFinder *finder)
{
  Dwarf *dwarf = dwarf_begin_elf (file->elf, DWARF_C_READ, NULL);
  EmberDebugInfo *self;
  Dwarf_Die entry;

  if (dwarf == NULL)
    return NULL;
  self = g_new0 (EmberDebugInfo, 1);
  self->dwarf = dwarf;
  self->units = g_array_new (FALSE, FALSE, sizeof (Extent));
  self->functions_by_unit = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  self->texts = g_string_chunk_new (1 << 12);
  attach_supplement (self, file, finder);
  for (Dwarf_CU *unit = NULL; dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;)
    add_extents (self->units, &entry);
  g_array_sort (self->units, compare_starts);
  return self;
}

static void
list_functions (GArray *functions, Dwarf_Die *parent, guint depth)
{
  Dwarf_Die child;

  if (depth == DEPTH_LIMIT || dwarf_child (parent, &child) != 0)
    return;
  do
    switch (dwarf_tag (&child))
      {
      case DW_TAG_subprogram:
        add_extents (functions, &child);
        G_GNUC_FALLTHROUGH;
      case DW_TAG_namespace:
      case DW_TAG_module:
      case DW_TAG_class_type:
      case DW_TAG_structure_type:
      case DW_TAG_union_type:
      case DW_TAG_enumeration_type:
      case DW_TAG_lexical_block:
        list_functions (functions, &child, depth + 1);
        break;
      default:
        break;
      }
  while (dwarf_siblingof (&child, &child) == 0);
}

static GArray *
get_functions (EmberDebugInfo *self, Dwarf_Die *unit)
{
  GArray *functions = g_hash_table_lookup (self->functions_by_unit, unit->addr);
  Dwarf_Die split = { 0 };
  uint8_t type = 0;

  if (functions != NULL)
    return functions;
  functions = g_array_new (FALSE, FALSE, sizeof (Extent));
  /* With -gsplit-dwarf the functions are in a .dwo file, which this opens. */
  dwarf_cu_info (unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
  list_functions (functions, type == DW_UT_skeleton && split.addr != NULL ? &split : unit, 0);
  g_array_sort (functions, compare_starts);
  g_hash_table_insert (self->functions_by_unit, unit->addr, functions);
  return functions;
}

static const char *
read_text (Dwarf_Die *entry, unsigned int name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (entry, name, &attribute));
}

static Dwarf_Word
read_number (Dwarf_Die *entry, unsigned int name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number;

  return dwarf_formudata (dwarf_attr (entry, name, &attribute), &number) == 0 ? number : 0;
}

static const char *
read_name (Dwarf_Die *entry)
{
  const char *name = read_text (entry, DW_AT_linkage_name);

  if (name == NULL)
    name = read_text (entry, DW_AT_MIPS_linkage_name);
  /* In C, a linkage name is an alias for the assembler, such as glibc's "__GI_memcpy". */
  if (name != NULL && (g_str_has_prefix (name, "_Z") || g_str_has_prefix (name, "_R")))
    return name;
  return read_text (entry, DW_AT_name);
}

static void
set_line (EmberDebugInfo *self, Dwarf_Die *unit, const char *file, guint32 line, GArray *frames)
{
  EmberSourceFrame *frame = &g_array_index (frames, EmberSourceFrame, frames->len - 1);
  const char *folder = read_text (unit, DW_AT_comp_dir);
  g_autofree char *path = NULL;

  if (file == NULL || line == 0)
    return;
  /* Distributions build with relative folders, which say nothing of where the source is. */
  path = folder != NULL && g_path_is_absolute (folder) ? g_canonicalize_filename (file, folder)
                                                       : g_strdup (file);
  frame->file = g_string_chunk_insert_const (self->texts, path);
  frame->line = line;
}

/* Moves @scope to its block or inlined call that holds @address. */
static gboolean
enter_scope (Dwarf_Die *scope, guint64 address)
{
  if (dwarf_child (scope, scope) != 0)
    return FALSE;
  do
    if ((dwarf_tag (scope) == DW_TAG_inlined_subroutine || dwarf_tag (scope) == DW_TAG_lexical_block) &&
        dwarf_haspc (scope, address) > 0)
      return TRUE;
  while (dwarf_siblingof (scope, scope) == 0);
  return FALSE;
}

static void
append_inlined_calls (EmberDebugInfo *self, Dwarf_Die *unit, Dwarf_Die scope, guint64 address, GArray *frames)
{
  Dwarf_Files *files = NULL;

  dwarf_getsrcfiles (unit, &files, NULL);
  for (guint depth = 0; depth < DEPTH_LIMIT && enter_scope (&scope, address); depth++)
    {
      EmberSourceFrame call = { dwarf_tag (&scope) == DW_TAG_inlined_subroutine ? read_name (&scope) : NULL };

      if (call.name == NULL)
        continue;
      set_line (self, unit, dwarf_filesrc (files, read_number (&scope, DW_AT_call_file), NULL, NULL),
                read_number (&scope, DW_AT_call_line), frames);
      g_array_append_val (frames, call);
    }
}

void
ember_debug_info_describe (EmberDebugInfo *self, guint64 address, GArray *frames)
{
  Dwarf_Die *unit = find_entry (self->units, address);
  Dwarf_Die *function = unit != NULL ? find_entry (get_functions (self, unit), address) : NULL;
  Dwarf_Line *line;
  int number = 0;

  if (unit == NULL)
    return;
  g_array_append_vals (frames, &(EmberSourceFrame){ function != NULL ? read_name (function) : NULL }, 1);
  if (function != NULL)
    append_inlined_calls (self, unit, *function, address, frames);
  line = dwarf_getsrc_die (unit, address);
  if (dwarf_lineno (line, &number) == 0)
    set_line (self, unit, dwarf_linesrc (line, NULL, NULL), number, frames);
}

Dwarf_CFI *
ember_debug_info_get_rules (EmberDebugInfo *self)
{
  return dwarf_getcfi (self->dwarf);
}

void
ember_debug_info_free (EmberDebugInfo *self)
{
  g_hash_table_unref (self->functions_by_unit);
  g_array_unref (self->units);
  g_string_chunk_free (self->texts);
  dwarf_end (self->dwarf);
  dwarf_end (self->supplement);
  g_clear_pointer (&self->supplement_file, ember_elf_free);
  g_free (self);
}
