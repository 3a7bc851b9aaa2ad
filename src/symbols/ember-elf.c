#include "ember-elf.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORDED_ID_LENGTH 40
#define PAGE_MASK ((guint64) 0xfff)
#define STUB_SIZE 16
#define CRC32_POLYNOMIAL 0xedb88320

char *
ember_build_id_to_text (const guint8 *bytes, gsize size)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < size; i++)
    g_string_append_printf (text, "%02x", bytes[i]);
  return g_string_free (text, FALSE);
}

gboolean
ember_build_id_matches (const char *recorded, const char *found)
{
  gsize length =
      strlen (recorded) > RECORDED_ID_LENGTH ? strlen (found) : MIN (strlen (found), RECORDED_ID_LENGTH);

  return length > 0 && strncmp (recorded, found, length) == 0 &&
         recorded[length + strspn (recorded + length, "0")] == '\0';
}

static EmberElf *
wrap (Elf *elf, const char *path)
{
  const void *id = NULL;
  ssize_t id_size;
  EmberElf *self;

  if (elf_kind (elf) != ELF_K_ELF)
    {
      elf_end (elf);
      return NULL;
    }
  id_size = dwelf_elf_gnu_build_id (elf, &id);
  self = g_new0 (EmberElf, 1);
  self->elf = elf;
  self->path = g_strdup (path);
  self->build_id = ember_build_id_to_text (id, MAX (id_size, 0));
  return self;
}

EmberElf *
ember_elf_open (const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  EmberElf *self = NULL;
  struct stat status;

  if (fd < 0)
    return NULL;
  elf_version (EV_CURRENT);
  if (fstat (fd, &status) == 0 && S_ISREG (status.st_mode))
    self = wrap (elf_begin (fd, ELF_C_READ_MMAP, NULL), path);
  if (self != NULL)
    {
      self->inode = status.st_ino;
      /* A recording can name more modules than a process may have files open. */
      elf_cntl (self->elf, ELF_C_FDREAD);
    }
  close (fd);
  return self;
}

EmberElf *
ember_elf_open_own_vdso (void)
{
  const Elf64_Ehdr *header =
      GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR)); /* NOLINT(performance-no-int-to-ptr) */
  g_autofree char *image = NULL;
  EmberElf *self;
  gsize size;

  if (header == NULL || header->e_ident[EI_CLASS] != ELFCLASS64)
    return NULL;
  size = header->e_shoff + (gsize) header->e_shnum * header->e_shentsize;
  image = g_memdup2 (header, size);
  elf_version (EV_CURRENT);
  self = wrap (elf_memory (image, size), "[vdso]");
  if (self != NULL)
    self->image = g_steal_pointer (&image);
  return self;
}

void
ember_elf_free (EmberElf *self)
{
  elf_end (self->elf);
  g_free (self->image);
  g_free (self->path);
  g_free (self->build_id);
  g_free (self);
}

static Elf_Scn *
find_section (const EmberElf *self, const char *wanted, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx (self->elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS &&
        g_strcmp0 (elf_strptr (self->elf, names, header->sh_name), wanted) == 0)
      return section;
  return NULL;
}

gboolean
ember_elf_has_section (const EmberElf *self, const char *name)
{
  GElf_Shdr header;

  return find_section (self, name, &header) != NULL;
}

gboolean
ember_elf_has_dwarf (const EmberElf *self)
{
  return ember_elf_has_section (self, ".debug_info") || ember_elf_has_section (self, ".zdebug_info");
}

const char *
ember_elf_get_debug_link (const EmberElf *self, guint32 *checksum)
{
  return dwelf_elf_gnu_debuglink (self->elf, checksum);
}

guint32
ember_elf_compute_checksum (const EmberElf *self)
{
  size_t size = 0;
  const guint8 *bytes = (const guint8 *) elf_rawfile (self->elf, &size);
  guint32 table[256];
  guint32 checksum = G_MAXUINT32;

  for (guint32 i = 0; i < G_N_ELEMENTS (table); i++)
    {
      table[i] = i;
      for (int bit = 0; bit < 8; bit++)
        table[i] = table[i] >> 1 ^ (table[i] & 1 ? CRC32_POLYNOMIAL : 0);
    }
  for (size_t i = 0; i < size; i++)
    checksum = table[(checksum ^ bytes[i]) & 0xff] ^ checksum >> 8;
  return ~checksum;
}

gboolean
ember_elf_find_address (const EmberElf *self, guint64 offset, guint64 *address)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
      {
        *address = offset - segment.p_offset + segment.p_vaddr;
        return TRUE;
      }
  return FALSE;
}

guint64
ember_elf_find_code (const EmberElf *self)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
      return segment.p_vaddr & ~PAGE_MASK;
  return 0;
}

/* Assembly often gives its routines neither a type nor a size. */
static gboolean
describe_function (const EmberElf *self, const GElf_Sym *symbol, EmberNamedRange *range)
{
  int type = GELF_ST_TYPE (symbol->st_info);
  GElf_Shdr section;

  if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || range->name == NULL ||
      strchr ("$.@", range->name[0]) != NULL ||
      gelf_getshdr (elf_getscn (self->elf, symbol->st_shndx), &section) == NULL ||
      !(section.sh_flags & SHF_EXECINSTR))
    return FALSE;
  range->start = symbol->st_value;
  range->has_size = symbol->st_size > 0;
  range->end = range->has_size ? symbol->st_value + symbol->st_size : section.sh_addr + section.sh_size;
  range->is_global = GELF_ST_BIND (symbol->st_info) != STB_LOCAL;
  return TRUE;
}

static void
list_symbols (const EmberElf *self, gboolean is_complete, EmberNameList *list, GStringChunk *texts)
{
  GElf_Shdr header;
  Elf_Data *data = elf_getdata (find_section (self, is_complete ? ".symtab" : ".dynsym", &header), NULL);
  GElf_Sym symbol;

  for (int i = 0; gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      EmberNamedRange range = { .name = elf_strptr (self->elf, header.sh_link, symbol.st_name) };

      /* With most names stripped, one without a size would take its neighbours' samples. */
      if (!describe_function (self, &symbol, &range) || (!range.has_size && !is_complete))
        continue;
      if (strchr (range.name, '@') != NULL)
        range.name = g_string_chunk_insert_len (texts, range.name, (gssize) strcspn (range.name, "@"));
      ember_name_list_add (list, &range);
    }
}

/* A stub begins, or nearly, with "jmp *slot(%rip)". Returns: the address of that slot, or 0. */
static guint64
find_slot_of_stub (const guint8 *stub, guint64 address)
{
  const guint8 *jump = memmem (stub, STUB_SIZE - sizeof (gint32), "\xff\x25", 2);
  gint32 distance;

  if (jump == NULL)
    return 0;
  memcpy (&distance, jump + 2, sizeof distance);
  return address + (jump - stub) + 2 + sizeof distance + GINT32_FROM_LE (distance);
}

/* Returns: (transfer full): the names of other modules' functions, by the address of their slots. */
static EmberNameList *
list_slots (const EmberElf *self)
{
  EmberNameList *slots = ember_name_list_new ();
  GElf_Shdr header;
  Elf_Data *relocations = elf_getdata (find_section (self, ".rela.plt", &header), NULL);
  Elf_Data *symbols = elf_getdata (find_section (self, ".dynsym", &header), NULL);
  GElf_Rela relocation;
  GElf_Sym symbol;

  for (int i = 0; gelf_getrela (relocations, i, &relocation) != NULL; i++)
    if (gelf_getsym (symbols, (int) GELF_R_SYM (relocation.r_info), &symbol) != NULL)
      {
        const char *name = elf_strptr (self->elf, header.sh_link, symbol.st_name);

        if (name != NULL && name[0] != '\0')
          ember_name_list_add (
              slots, &(EmberNamedRange){ relocation.r_offset, relocation.r_offset + 1, name, TRUE });
      }
  return slots;
}

static void
list_stubs (const EmberElf *self, const char *section, EmberNameList *list, GStringChunk *texts)
{
  GElf_Shdr header;
  Elf_Data *code = elf_getdata (find_section (self, section, &header), NULL);
  g_autoptr (EmberNameList) slots = code != NULL ? list_slots (self) : NULL;

  for (gsize offset = 0; code != NULL && offset + STUB_SIZE <= code->d_size; offset += STUB_SIZE)
    {
      guint64 start = header.sh_addr + offset;
      const char *target =
          ember_name_list_lookup (slots, find_slot_of_stub ((const guint8 *) code->d_buf + offset, start));
      g_autofree char *name = target != NULL ? g_strconcat (target, "@plt", NULL) : NULL;

      if (name != NULL)
        ember_name_list_add (
            list, &(EmberNamedRange){ start, start + STUB_SIZE, g_string_chunk_insert (texts, name), TRUE });
    }
}

void
ember_elf_list_functions (const EmberElf *self, EmberNameList *list, GStringChunk *texts)
{
  GElf_Ehdr header;

  list_symbols (self, TRUE, list, texts);
  list_symbols (self, FALSE, list, texts);
  if (gelf_getehdr (self->elf, &header) != NULL && header.e_machine == EM_X86_64)
    {
      list_stubs (self, ".plt", list, texts);
      list_stubs (self, ".plt.sec", list, texts);
    }
}
