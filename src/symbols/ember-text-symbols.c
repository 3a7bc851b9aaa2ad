#include "ember-text-symbols.h"

#include <string.h>

#include "ember-code-map.h"
#include "ember-name-list.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* kallsyms has no sizes. Further than this from a name is some other code, such as a BPF program. */
#define KERNEL_FUNCTION_LIMIT (64 << 10)

struct _EmberTextSymbols
{
  char *content; /* the names point into it */
  char *rest;

  EmberNameList *kernel_names;
  guint64 shift;

  EmberCodeMap *code;
  GPtrArray *code_names; /* by the map's ids, less 1 */
};

static EmberTextSymbols *
read_file (const char *path)
{
  EmberTextSymbols *self = g_new0 (EmberTextSymbols, 1);

  if (g_file_get_contents (path, &self->content, NULL, NULL))
    self->rest =
        self->content + (g_str_has_prefix (self->content, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  return self;
}

/* Returns: (nullable): the next line, after the hexadecimal number that it begins with. */
static char *
next_line (EmberTextSymbols *self, guint64 *address)
{
  char *line = strsep (&self->rest, "\n");

  if (line != NULL)
    *address = g_ascii_strtoull (g_strchomp (line), &line, 16);
  return line;
}

EmberTextSymbols *
ember_text_symbols_read_kallsyms (const char *path, const char *anchor, guint64 address)
{
  g_autoptr (EmberTextSymbols) self = read_file (path);
  gboolean has_addresses = FALSE;
  guint64 start;

  self->kernel_names = ember_name_list_new ();
  for (char *line; (line = next_line (self, &start)) != NULL;)
    {
      char *name;
      gboolean is_in_module;

      /* A list that is closed to the reader has zeros for addresses. */
      if (start == 0 || strlen (line) < 4 || line[0] != ' ' || line[2] != ' ')
        continue;
      name = line + 3;
      is_in_module = strchr (name, '[') != NULL;
      name[strcspn (name, "\t ")] = '\0';
      if (address != 0 && g_str_equal (name, anchor))
        self->shift = start - address;
      /* Modules, which are listed last, move by amounts of their own. */
      if (strchr ("tTwW", line[1]) == NULL || (is_in_module && self->shift != 0))
        continue;
      ember_name_list_add (self->kernel_names,
                           &(EmberNamedRange){ start,
                                               start + MIN (KERNEL_FUNCTION_LIMIT, G_MAXUINT64 - start), name,
                                               FALSE, g_ascii_isupper (line[1]) });
      has_addresses = TRUE;
    }
  return has_addresses ? g_steal_pointer (&self) : NULL;
}

EmberTextSymbols *
ember_text_symbols_read_perf_map (const char *path)
{
  g_autoptr (EmberTextSymbols) self = read_file (path);
  guint64 start;

  self->code = ember_code_map_new ();
  self->code_names = g_ptr_array_new ();
  for (char *line; (line = next_line (self, &start)) != NULL;)
    {
      guint64 size = g_ascii_strtoull (line, &line, 16);

      if (start == 0 || start > G_MAXINT64 || size == 0 || !g_ascii_isspace (line[0]))
        continue;
      /* A map has no times, so where an address was used again the later line wins. */
      g_ptr_array_add (self->code_names, g_strchug (line));
      ember_code_map_load (self->code,
                           (EmberCodeRange){ start, MIN (size, G_MAXUINT32), self->code_names->len },
                           self->code_names->len);
    }
  return self->code_names->len > 0 ? g_steal_pointer (&self) : NULL;
}

const char *
ember_text_symbols_lookup (EmberTextSymbols *self, guint64 address)
{
  guint32 id;

  if (self->kernel_names != NULL)
    return ember_name_list_lookup (self->kernel_names, address + self->shift);
  id = ember_code_map_lookup (self->code, address, G_MAXINT64 - 1);
  return id > 0 ? g_ptr_array_index (self->code_names, id - 1) : NULL;
}

void
ember_text_symbols_free (EmberTextSymbols *self)
{
  g_clear_pointer (&self->kernel_names, ember_name_list_free);
  g_clear_pointer (&self->code, ember_code_map_free);
  g_clear_pointer (&self->code_names, g_ptr_array_unref);
  g_free (self->content);
  g_free (self);
}
