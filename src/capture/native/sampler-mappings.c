#include "sampler-mappings.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ember-reader.h"
#include "sampler-proc.h"

#define BUILD_ID_LIMIT 20
#define NOTES_LIMIT 4096
#define KERNEL_NAME "[kernel.kallsyms]_text"

/* The fields of PERF_RECORD_MMAP2, in the form that has a build id. */
typedef struct
{
  guint32 pid;
  guint32 tid;
  guint64 start;
  guint64 size;
  guint64 offset;
  guint8 build_id_size;
  guint8 reserved[3];
  guint8 build_id[BUILD_ID_LIMIT];
  guint32 protection;
  guint32 flags;
} Mapping;

static void
find_build_id (int descriptor, guint64 offset, guint64 size, Mapping *mapping)
{
  guint8 bytes[NOTES_LIMIT];
  gssize length = pread (descriptor, bytes, MIN (size, sizeof bytes), (off_t) offset);

  for (EmberReader notes = ember_reader (bytes, MAX (length, 0)); notes.remaining > 0;)
    {
      gsize name_size = ember_reader_u32 (&notes);
      gsize id_size = ember_reader_u32 (&notes);
      guint32 type = ember_reader_u32 (&notes);
      const guint8 *name = ember_reader_take (&notes, (name_size + 3) / 4 * 4);
      const guint8 *id = ember_reader_take (&notes, (id_size + 3) / 4 * 4);

      if (!notes.failed && type == NT_GNU_BUILD_ID && name_size == sizeof ELF_NOTE_GNU &&
          memcmp (name, ELF_NOTE_GNU, name_size) == 0 && id_size <= BUILD_ID_LIMIT)
        {
          mapping->build_id_size = id_size;
          memcpy (mapping->build_id, id, id_size);
        }
    }
}

/* Through the process's own root, since a container has other files at the same paths. */
static void
read_build_id (Mapping *mapping, const char *name)
{
  g_autofree char *path = g_strdup_printf ("/proc/%u/root%s", mapping->pid, name);
  int descriptor = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  Elf64_Ehdr header;
  Elf64_Phdr segment;

  if (descriptor < 0)
    return;
  if (read (descriptor, &header, sizeof header) == sizeof header &&
      memcmp (header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64)
    for (guint i = 0; i < header.e_phnum; i++)
      if (pread (descriptor, &segment, sizeof segment, (off_t) (header.e_phoff + i * sizeof segment)) ==
              sizeof segment &&
          segment.p_type == PT_NOTE)
        find_build_id (descriptor, segment.p_offset, segment.p_filesz, mapping);
  close (descriptor);
}

static void
add_mapping (SamplerFile *file, const Mapping *mapping, guint16 side, const char *name, guint64 time)
{
  struct perf_event_header header = { PERF_RECORD_MMAP2,
                                      side |
                                          (mapping->build_id_size > 0 ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0),
                                      sizeof *mapping };

  sampler_file_add_description (file, header, mapping, name,
                                (SamplerSampleId){ mapping->pid, mapping->tid, time });
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE   NAME". */
static void
describe_mapping (SamplerFile *file, GPid pid, const char *line, guint64 time)
{
  g_auto (GStrv) words = g_strsplit (line, " ", 6);
  Mapping mapping = { pid, pid, .protection = PROT_READ | PROT_EXEC, .flags = MAP_PRIVATE };
  const char *name;
  char *dash;

  if (g_strv_length (words) < 5 || strchr (words[1], 'x') == NULL)
    return;
  mapping.start = g_ascii_strtoull (words[0], &dash, 16);
  mapping.size = g_ascii_strtoull (dash + 1, NULL, 16) - mapping.start;
  mapping.offset = g_ascii_strtoull (words[2], NULL, 16);
  name = words[5] != NULL ? g_strchug (words[5]) : "";
  if (name[0] == '/')
    read_build_id (&mapping, name);
  add_mapping (file, &mapping, PERF_RECORD_MISC_USER, name[0] != '\0' ? name : "//anon", time);
}

void
sampler_describe_process (SamplerFile *file, GPid pid, guint64 time)
{
  g_autoptr (GArray) threads = sampler_list_threads (pid);
  g_autofree char *path = g_strdup_printf ("/proc/%d/maps", pid);
  g_autofree char *maps = NULL;
  char *rest;

  for (guint i = 0; i < threads->len; i++)
    {
      guint32 ids[] = { pid, g_array_index (threads, GPid, i) };
      char name[64];

      if (sampler_read_text (name, sizeof name, "/proc/%d/task/%u/comm", pid, ids[1]))
        sampler_file_add_description (file, (struct perf_event_header){ PERF_RECORD_COMM, 0, sizeof ids },
                                      ids, name, (SamplerSampleId){ ids[0], ids[1], time });
    }

  g_file_get_contents (path, &maps, NULL, NULL);
  for (rest = maps; rest != NULL;)
    describe_mapping (file, pid, strsep (&rest, "\n"), time);
}

/* Returns: where the kernel's code begins, or 0 if that is hidden. */
static guint64
find_kernel_start (void)
{
  FILE *symbols = fopen ("/proc/kallsyms", "re");
  guint64 start = 0;
  char line[256];

  if (symbols == NULL)
    return 0;
  while (fgets (line, sizeof line, symbols) != NULL)
    if (g_str_has_suffix (line, " _text\n"))
      {
        start = g_ascii_strtoull (line, NULL, 16);
        break;
      }
  (void) fclose (symbols);
  return start;
}

void
sampler_describe_kernel (SamplerFile *file, guint64 time)
{
  guint64 start = find_kernel_start ();
  Mapping mapping = { G_MAXUINT32, 0, start, G_MAXUINT64 - start, start };
  int notes = open ("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);

  if (notes >= 0)
    {
      find_build_id (notes, 0, NOTES_LIMIT, &mapping);
      close (notes);
    }
  add_mapping (file, &mapping, PERF_RECORD_MISC_KERNEL, KERNEL_NAME, time);
}
