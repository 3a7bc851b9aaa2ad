#include "ember-source-lines.h"

#include <glib/gstdio.h>

#include "ember-id-map.h"

#define FILE_SIZE_LIMIT (16 << 20)
#define TEXT_LIMIT 400

typedef struct
{
  const EmberIndex *index;
  GArray *lines;
  EmberIdMap positions; /* by file and line, plus 1 */
  GArray *counted_for;  /* by position: the stack that was last added to it */
} Tally;

static void
line_clear (gpointer line)
{
  g_free (((EmberLineCost *) line)->text);
}

/* Adds @cost, which is that of @stack, to the line at which @caller, a part of it, ends. */
static void
charge (Tally *tally, guint32 stack, guint32 caller, EmberCost cost, gboolean is_own)
{
  EmberSourceLine place = ember_native_code_line (tally->index->native, caller);
  guint32 *position =
      place.file != 0 ? ember_id_map_slot (&tally->positions, ember_id_pair (place.file, place.line)) : NULL;
  EmberLineCost *line;

  if (position == NULL)
    return;
  if (*position == 0)
    {
      *position =
          g_array_append_vals (
              tally->lines, &(EmberLineCost){ ember_index_string (tally->index, place.file), place.line }, 1)
              ->len;
      g_array_set_size (tally->counted_for, *position);
    }
  line = &g_array_index (tally->lines, EmberLineCost, *position - 1);
  if (is_own)
    ember_cost_add (&line->self, cost);
  if (g_array_index (tally->counted_for, guint32, *position - 1) != stack)
    ember_cost_add (&line->total, cost);
  g_array_index (tally->counted_for, guint32, *position - 1) = stack;
}

static void
tally_lines (GArray *lines, const EmberProfile *profile, guint32 symbol)
{
  const EmberIndex *index = profile->trace->index;
  const EmberCallTree *tree = profile->tree;
  const EmberCost *costs = g_bytes_get_data (profile->cost_by_stack, NULL);
  g_autofree guint32 *nearest =
      g_new0 (guint32, index->stacks->len); /* the innermost stack that ends in the symbol */
  g_autoptr (GArray) counted_for = g_array_new (FALSE, TRUE, sizeof (guint32));
  Tally tally = { index, lines, .counted_for = counted_for };

  for (guint32 id = 1; id < index->stacks->len; id++)
    {
      const EmberStackNode *node = ember_index_stack (index, id);
      gboolean is_own = tree->symbol[tree->node_of_stack[id]] == symbol;
      gboolean is_dropped = profile->query.shape.is_raw &&
                            ember_index_function (index, node->function)->role == EMBER_ROLE_INFERRED;

      nearest[id] = is_own && !is_dropped && tree->symbols->symbol_of_function[node->function] == symbol
                        ? id
                        : nearest[node->parent];
      for (guint32 caller = ember_cost_is_zero (costs[id]) ? 0 : nearest[id]; caller != 0;
           caller = nearest[ember_index_stack (index, caller)->parent])
        charge (&tally, id, caller, costs[id], is_own && caller == nearest[id]);
    }
  ember_id_map_clear (&tally.positions);
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const EmberLineCost *first = a;
  const EmberLineCost *second = b;

  return first->file != second->file ? strcmp (first->file, second->file)
                                     : (first->line > second->line) - (first->line < second->line);
}

/* Returns: when the module of @symbol was built, or the end of time if that is not known. */
static gint64
find_build_time (const EmberProfile *profile, guint32 symbol)
{
  const GArray *modules = profile->trace->index->native->modules;
  GStatBuf status;

  for (guint i = 0; i < modules->len; i++)
    if (g_str_equal (g_array_index (modules, EmberModule, i).name,
                     ember_profile_symbol (profile, symbol)->module) &&
        g_stat (g_array_index (modules, EmberModule, i).file, &status) == 0)
      return status.st_mtime;
  return G_MAXINT64;
}

/* Returns: (transfer full) (nullable) */
static char *
read_source (EmberSourceLines *self, const char *path, gint64 build_time)
{
  char *content = NULL;
  GStatBuf status;

  if (!g_path_is_absolute (path) || g_stat (path, &status) != 0 || !S_ISREG (status.st_mode) ||
      status.st_size == 0 || status.st_size > FILE_SIZE_LIMIT ||
      !g_file_get_contents (path, &content, NULL, NULL))
    return NULL;
  self->may_be_edited |= status.st_mtime > build_time;
  return content;
}

static void
quote_lines (EmberSourceLines *self, gint64 build_time)
{
  g_autofree char *content = NULL;
  const char *file = NULL;
  const char *rest = NULL;
  guint32 number = 1; /* of the line that `rest` begins with */

  for (guint i = 0; i < self->lines->len; i++)
    {
      EmberLineCost *line = &g_array_index (self->lines, EmberLineCost, i);

      if (line->file != file)
        {
          g_free (content);
          file = line->file;
          rest = content = read_source (self, file, build_time);
          number = 1;
        }
      for (; rest != NULL && number < line->line; number++)
        rest = strchr (rest, '\n') != NULL ? strchr (rest, '\n') + 1 : NULL;
      if (rest != NULL)
        line->text = g_strstrip (g_strdelimit (
            g_utf8_make_valid (rest, (gssize) MIN (strcspn (rest, "\n"), TEXT_LIMIT)), "\t", ' '));
    }
}

EmberSourceLines *
ember_source_lines_new (const EmberProfile *profile, guint32 symbol)
{
  EmberSourceLines *self = g_new0 (EmberSourceLines, 1);

  self->lines = g_array_new (FALSE, FALSE, sizeof (EmberLineCost));
  g_array_set_clear_func (self->lines, line_clear);
  if (profile->trace->index->native->lines->len > 0 && symbol != 0)
    {
      tally_lines (self->lines, profile, symbol);
      g_array_sort (self->lines, compare_places);
      quote_lines (self, find_build_time (profile, symbol));
    }
  return self;
}

void
ember_source_lines_free (EmberSourceLines *self)
{
  g_array_unref (self->lines);
  g_free (self);
}

static int
compare_costliest_first (gconstpointer a, gconstpointer b, gpointer lines)
{
  gint64 first = ((const EmberLineCost *) lines)[*(const guint *) a].total.weight;
  gint64 second = ((const EmberLineCost *) lines)[*(const guint *) b].total.weight;

  return (first < second) - (first > second);
}

static int
compare_positions (gconstpointer a, gconstpointer b)
{
  return (*(const guint *) a > *(const guint *) b) - (*(const guint *) a < *(const guint *) b);
}

GArray *
ember_source_lines_choose (const EmberSourceLines *self, guint limit)
{
  GArray *positions = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < self->lines->len; i++)
    g_array_append_val (positions, i);
  g_array_sort_with_data (positions, compare_costliest_first, self->lines->data);
  g_array_sort (g_array_set_size (positions, MIN (positions->len, limit)), compare_positions);
  return positions;
}
