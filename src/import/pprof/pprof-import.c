/* pprof profiles. Names come last in the file, so one that is cut short has nothing to show. */

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-importers.h"
#include "pprof/pprof-file.h"
#include "stacks/stacks-provenance.h"

#define SAMPLE_TYPE_LIMIT 64
/* Up to here a record that counts N samples becomes N again, so that their number can be shown. */
#define EXPANSION_LIMIT 4000000

typedef struct
{
  const PprofFile *file;
  StacksDraft *draft;
  EmberIdMap frame_by_function;
  GHashTable *threads;
  guint32 *stacks; /* by node */
  int counter;     /* the sample type that counts samples, or -1 */
  gboolean is_damaged;
} Importer;

static const char *
get_string (Importer *self, gint64 position)
{
  if (position >= 0 && position < self->file->strings->len)
    return g_ptr_array_index (self->file->strings, position);
  self->is_damaged = TRUE;
  return "";
}

static guint32
intern_function (Importer *self, guint64 id)
{
  const Pprof__Function *function = g_hash_table_lookup (self->file->functions, &id);
  guint32 *frame = ember_id_map_slot (&self->frame_by_function, id);
  g_autofree char *method = NULL;

  if (*frame != 0)
    return *frame;
  *frame = stacks_draft_add_frame (self->draft);
  self->is_damaged |= function == NULL;
  if (function == NULL)
    return *frame;

  /* Our exports keep a .NET method's module and signature in the system's name for it. */
  method = stacks_dup_dotnet_method (get_string (self, function->system_name));
  stacks_draft_name_frame (
      self->draft, *frame,
      get_string (self, method != NULL || function->name == 0 ? function->system_name : function->name),
      get_string (self, function->filename));
  return *frame;
}

static guint32
intern_address (Importer *self, const Pprof__Location *location)
{
  const Pprof__Mapping *mapping = g_hash_table_lookup (self->file->mappings, &location->mapping_id);
  g_autofree char *binary = mapping != NULL && mapping->filename != 0
                                ? g_path_get_basename (get_string (self, mapping->filename))
                                : NULL;
  g_autofree char *name = g_strdup_printf (
      "%s%s0x%" G_GINT64_MODIFIER "x", binary != NULL ? binary : "", binary != NULL ? "+" : "",
      binary != NULL ? location->address - mapping->memory_start + mapping->file_offset : location->address);

  return stacks_draft_intern_frame (self->draft, name);
}

static void
resolve_stacks (Importer *self)
{
  for (guint32 id = 1; id < self->file->nodes->len; id++)
    {
      const PprofNode *node = &g_array_index (self->file->nodes, PprofNode, id);
      const Pprof__Location *location = g_hash_table_lookup (self->file->locations, &node->location);
      guint32 stack = self->stacks[node->parent];

      self->is_damaged |= location == NULL;
      if (location == NULL)
        return;
      if (location->n_line == 0)
        stack = stacks_draft_intern_stack (self->draft, stack, intern_address (self, location));
      for (gsize i = location->n_line; i-- > 0;)
        stack = stacks_draft_intern_stack (self->draft, stack,
                                           intern_function (self, location->line[i]->function_id));
      self->stacks[id] = stack;
    }
}

/* Returns: 0 if the labels of @sample tell of no thread. */
static guint32
intern_thread (Importer *self, const PprofSample *sample)
{
  static const char *const name_keys[] = { "thread", "thread name", "thread_name", NULL };
  static const char *const id_keys[] = { "tid", "thread id", "thread_id", NULL };
  g_autofree char *key = NULL;
  const char *name = "";
  gint64 system_id = 0;
  guint32 thread;

  for (guint i = 0; i < sample->n_labels; i++)
    {
      const PprofLabel *label = &g_array_index (self->file->labels, PprofLabel, sample->first_label + i);

      if (g_strv_contains (name_keys, get_string (self, label->key)))
        name = get_string (self, label->text);
      else if (g_strv_contains (id_keys, get_string (self, label->key)))
        system_id =
            label->text != 0 ? g_ascii_strtoll (get_string (self, label->text), NULL, 10) : label->number;
    }
  if (system_id == 0 && name[0] == '\0')
    return 0;

  key = g_strdup_printf ("%" G_GINT64_FORMAT " %s", system_id, name);
  thread = GPOINTER_TO_UINT (g_hash_table_lookup (self->threads, key));
  if (thread == 0)
    {
      thread = stacks_draft_add_thread (self->draft, system_id);
      stacks_draft_name_thread (self->draft, thread, name);
      g_hash_table_insert (self->threads, g_steal_pointer (&key), GUINT_TO_POINTER (thread));
    }
  return thread;
}

static gint64
get_value (const Importer *self, const PprofSample *sample, guint type)
{
  return g_array_index (self->file->values, gint64, sample->first_value + type);
}

static const Pprof__ValueType *
get_type (const Importer *self, guint type)
{
  return g_ptr_array_index (self->file->sample_types, type);
}

static void
write_metric (Importer *self, guint type)
{
  StacksDraft *draft = self->draft;
  StacksUnit unit = stacks_parse_unit (get_string (self, get_type (self, type)->unit));
  const char *name = get_string (self, get_type (self, type)->type);
  guint32 metric = stacks_draft_intern_metric (
      draft, name[0] != '\0' ? stacks_name_exported_metric (name) : "value", unit.unit);
  gboolean has_samples = FALSE;

  for (guint i = 0; i < self->file->samples->len; i++)
    {
      const PprofSample *record = &g_array_index (self->file->samples, PprofSample, i);
      gint64 weight = stacks_draft_scale (draft, (double) get_value (self, record, type), unit.scale);
      EmberSample sample = { STACKS_NO_TIME, 0, self->stacks[record->node], intern_thread (self, record) };

      /* A metric that is all zeros was still recorded, so it keeps one sample. */
      if (weight == 0 && (has_samples || i + 1 < self->file->samples->len))
        continue;
      for (gint64 count = self->counter >= 0 ? MAX (get_value (self, record, self->counter), 1) : 1;
           count > 0; count--)
        {
          sample.weight = weight / count;
          weight -= sample.weight;
          stacks_draft_add_sample (draft, metric, &sample);
        }
      has_samples = TRUE;
    }
}

static int
find_counter (Importer *self)
{
  guint n_types = self->file->sample_types->len;

  for (guint type = 0; type < n_types; type++)
    {
      double count = 0;

      if (!g_str_equal (get_string (self, get_type (self, type)->type), "samples"))
        continue;
      for (guint i = 0; i < self->file->samples->len; i++)
        count += (double) get_value (self, &g_array_index (self->file->samples, PprofSample, i), type);
      return count * n_types <= EXPANSION_LIMIT ? (int) type : -1;
    }
  return -1;
}

static void
write_metrics (Importer *self)
{
  guint n_types = self->file->sample_types->len;
  guint preferred = n_types - 1;

  for (guint type = 0; self->file->default_sample_type != 0 && type < n_types; type++)
    if (g_str_equal (get_string (self, get_type (self, type)->type),
                     get_string (self, self->file->default_sample_type)))
      preferred = type;
  self->counter = find_counter (self);
  self->draft->facts->is_summed = self->counter < 0;
  write_metric (self, preferred);
  for (guint type = 0; type < n_types; type++)
    if (type != preferred)
      write_metric (self, type);
}

static void
write_facts (Importer *self)
{
  EmberFacts *facts = self->draft->facts;
  g_autoptr (GDateTime) time =
      self->file->time > 0 ? g_date_time_new_from_unix_utc (self->file->time / EMBER_SECOND) : NULL;
  g_autofree char *started = time != NULL ? g_date_time_format_iso8601 (time) : g_strdup ("");

  facts->started = ember_index_writer_keep (self->draft->writer, started);
  facts->duration = CLAMP (self->file->duration, 0, EMBER_TIME_LIMIT);
  for (guint i = 0; i < self->file->comments->len; i++)
    {
      g_auto (GStrv) parts =
          g_strsplit (get_string (self, g_array_index (self->file->comments, gint64, i)), "=", 2);

      if (g_strv_length (parts) == 2 && g_str_has_prefix (parts[0], "#emberline."))
        stacks_note_provenance (self->draft, parts[0] + strlen ("#emberline."), parts[1]);
    }
}

static gboolean
refuse (GError **error, EmberError code, const char *message)
{
  g_set_error_literal (error, EMBER_ERROR, code, message);
  return FALSE;
}

static gboolean
check_values (const PprofFile *file, GError **error)
{
  if (file->sample_types->len == 0 || file->sample_types->len > SAMPLE_TYPE_LIMIT)
    return refuse (error, EMBER_ERROR_DAMAGED, _ ("A pprof profile must have from 1 to 64 sample types"));
  for (guint i = 0; i < file->samples->len; i++)
    if (g_array_index (file->samples, PprofSample, i).n_values != file->sample_types->len)
      return refuse (error, EMBER_ERROR_DAMAGED,
                     _ ("The pprof profile is damaged: a sample does not have a value for each sample type"));
  for (guint i = 0; i < file->values->len; i++)
    if (g_array_index (file->values, gint64, i) < 0)
      return refuse (error, EMBER_ERROR_UNSUPPORTED,
                     _ ("This pprof profile has negative values, as a difference does. Compare the two "
                        "profiles that it was made from instead."));
  return TRUE;
}

static gboolean
pprof_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (PprofFile) file = pprof_file_read (source, error);
  g_autoptr (StacksDraft) draft = stacks_draft_new (writer);
  g_autoptr (GHashTable) threads = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree guint32 *stacks = NULL;
  Importer self = { file, draft, .threads = threads };

  if (file == NULL || !check_values (file, error))
    return FALSE;
  self.stacks = stacks = g_new0 (guint32, file->nodes->len);
  resolve_stacks (&self);
  write_metrics (&self);
  write_facts (&self);
  ember_id_map_clear (&self.frame_by_function);
  if (self.is_damaged)
    return refuse (error, EMBER_ERROR_DAMAGED,
                   _ ("The pprof profile is cut short or damaged: it refers to a location, function or text "
                      "that it does not have"));
  return stacks_draft_finish (draft, NULL, 0, error);
}

const EmberImporter pprof_importer = { "pprof", N_ ("pprof profile"), "*.pprof *.prof *.pb", pprof_recognise,
                                       pprof_import };
