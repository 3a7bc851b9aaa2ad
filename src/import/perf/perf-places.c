#include "perf-places.h"

#include "perf-chain.h"

#define RECENT_BITS 13
#define GOLDEN_RATIO G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)

/* A function and the calls inlined into it. Their ids follow each other. */
typedef struct
{
  guint32 first;
  guint32 count;
} Frames;

typedef struct
{
  PerfModule *module;
  guint64 offset;
  Frames frames[2]; /* as recorded, and as inferred */
  gboolean has_sought_rule;
  EmberUnwindRule *rule;
} Place;

typedef struct
{
  guint64 address;
  guint64 version;
  Place *place;
} Recent;

typedef struct
{
  guint64 address;
  guint64 context;
  gboolean is_caller;
  gboolean is_inferred;
} Link;

struct _PerfPlaces
{
  EmberIndexWriter *writer;
  NativeFunctions *functions;
  PerfModules *modules;
  const PerfImportHooks *hooks;
  PerfSeal *seal;
  GPtrArray *places;
  GHashTable *sealed_names;  /* GBytes, by name_key() */
  EmberIdMap managed_frames; /* by function */
  GArray *source_frames;
  GArray *links;
  Recent recent[1 << RECENT_BITS];
};

static void
place_free (gpointer place)
{
  g_clear_pointer (&((Place *) place)->rule, ember_unwind_rule_free);
  g_free (place);
}

PerfPlaces *
perf_places_new (EmberIndexWriter *writer,
                 NativeFunctions *functions,
                 PerfModules *modules,
                 const PerfImportHooks *hooks,
                 PerfSeal *seal)
{
  PerfPlaces *self = g_new0 (PerfPlaces, 1);

  self->writer = writer;
  self->functions = functions;
  self->modules = modules;
  self->hooks = hooks;
  self->seal = seal;
  self->places = g_ptr_array_new_with_free_func (place_free);
  self->sealed_names =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  self->source_frames = g_array_new (FALSE, FALSE, sizeof (EmberSourceFrame));
  self->links = g_array_new (FALSE, FALSE, sizeof (Link));
  return self;
}

void
perf_places_free (PerfPlaces *self)
{
  g_ptr_array_unref (self->places);
  g_hash_table_unref (self->sealed_names);
  ember_id_map_clear (&self->managed_frames);
  g_array_unref (self->source_frames);
  g_array_unref (self->links);
  g_free (self);
}

static Place *
intern_place (PerfPlaces *self, PerfModule *module, guint64 offset)
{
  guint32 *position = ember_id_map_slot (&module->places, offset);

  if (*position == 0)
    {
      g_ptr_array_add (self->places, g_memdup2 (&(Place){ module, offset }, sizeof (Place)));
      *position = self->places->len;
    }
  return g_ptr_array_index (self->places, *position - 1);
}

static Place *
find_user_place (PerfPlaces *self, const PerfSpace *space, guint64 address)
{
  Recent *recent = &self->recent[address * GOLDEN_RATIO >> (64 - RECENT_BITS)];

  if (recent->address != address || recent->version != space->version)
    {
      const PerfMapping *mapping = perf_space_find (space, address);

      *recent =
          (Recent){ address, space->version,
                    mapping != NULL
                        ? intern_place (self, mapping->module, address - mapping->start + mapping->offset)
                        : intern_place (self, perf_modules_get_none (self->modules), address) };
    }
  return recent->place;
}

const EmberUnwindRule *
perf_places_find_rule (PerfPlaces *self,
                       const PerfSpace *space,
                       guint64 address,
                       const EmberArchitecture *architecture)
{
  Place *place = find_user_place (self, space, address);

  if (!place->has_sought_rule)
    place->rule = perf_modules_find_rule (self->modules, place->module, place->offset, architecture);
  place->has_sought_rule = TRUE;
  return place->rule;
}

static char *
name_key (const char *module_key, guint64 offset)
{
  return g_strdup_printf ("%" G_GINT64_MODIFIER "x %s", offset, module_key);
}

void
perf_places_learn (PerfPlaces *self, EmberReader body)
{
  guint64 offset = ember_reader_u64 (&body);
  char *key = name_key (perf_read_text (&body), offset);

  g_hash_table_insert (self->sealed_names, key, g_bytes_new (body.position, body.remaining));
}

static void
recall_names (PerfPlaces *self, const Place *place)
{
  g_autofree char *key = name_key (place->module->key, place->offset);
  GBytes *names = g_hash_table_lookup (self->sealed_names, key);
  EmberReader reader = names != NULL ? ember_reader_of_bytes (names) : (EmberReader){ 0 };

  g_array_set_size (self->source_frames, 0);
  while (reader.remaining > 0)
    {
      EmberSourceFrame frame = { .line = ember_reader_u32 (&reader) };

      frame.name = perf_read_text (&reader);
      frame.file = perf_read_text (&reader);
      /* The padding reads as a frame without a name. */
      if (frame.name[0] != '\0' && !reader.failed)
        g_array_append_val (self->source_frames, frame);
    }
}

static void
store_line (PerfPlaces *self, guint32 frame, const EmberSourceFrame *source)
{
  g_autofree char *file = source->line > 0 ? g_utf8_make_valid (source->file, -1) : NULL;

  if (file != NULL)
    ember_native_code_store_line (
        ember_index_writer_get_database (self->writer), frame,
        (EmberSourceLine){ ember_index_writer_intern_string (self->writer, file), source->line });
}

static Frames
add_frames (PerfPlaces *self, const Place *place, const PerfSpace *space, const Link *link)
{
  const char *path = place->module->identity.path;
  GArray *sources = self->source_frames;
  Frames frames = { 0 };

  perf_modules_use (self->modules, place->module);
  recall_names (self, place);
  if (sources->len == 0)
    perf_modules_describe (self->modules, place->module, place->offset, space->pid, space->first_pid,
                           link->address, sources);
  if (sources->len == 0)
    {
      /* A walk through code without frame pointers yields any number of different non-addresses. */
      gboolean is_junk = place->module->kind == PERF_MODULE_NONE && link->is_caller;

      return (Frames){ native_functions_add_frame (self->functions, NULL, path, is_junk ? 0 : place->offset,
                                                   link->is_inferred),
                       1 };
    }

  if (self->seal != NULL)
    perf_seal_add_place (self->seal, place->module, place->offset, sources);
  for (; frames.count < sources->len; frames.count++)
    {
      const EmberSourceFrame *source = &g_array_index (sources, EmberSourceFrame, frames.count);
      guint32 frame = native_functions_add_frame (self->functions, source->name, path, place->offset,
                                                  link->is_inferred || frames.count > 0);

      frames.first = frame - frames.count;
      store_line (self, frame, source);
    }
  return frames;
}

static Frames
find_managed_frame (PerfPlaces *self, const PerfSpace *space, gint64 time, const Link *link)
{
  guint32 function =
      self->hooks->find_managed (self->hooks->data, space->pid, link->address, time, link->is_inferred);
  guint32 *frame = function != 0 ? ember_id_map_slot (&self->managed_frames, function) : NULL;

  if (frame == NULL)
    return (Frames){ 0 };
  if (*frame == 0)
    {
      *frame = ember_index_writer_add_frame (self->writer, link->address);
      ember_index_writer_name_frame (self->writer, *frame, function);
    }
  return (Frames){ *frame, 1 };
}

static Frames
find_frames (PerfPlaces *self, const PerfSpace *space, gint64 time, const Link *link)
{
  Frames frames = { 0 };
  Place *place;

  if (link->context == PERF_CONTEXT_USER && self->hooks->find_managed != NULL)
    frames = find_managed_frame (self, space, time, link);
  if (frames.count > 0)
    return frames;

  if (link->context == PERF_CONTEXT_USER)
    place = find_user_place (self, space, link->address);
  else
    place = intern_place (self,
                          link->context == PERF_CONTEXT_KERNEL ? perf_modules_get_kernel (self->modules)
                                                               : perf_modules_get_none (self->modules),
                          link->address);
  if (place->frames[link->is_inferred].count == 0)
    place->frames[link->is_inferred] = add_frames (self, place, space, link);
  return place->frames[link->is_inferred];
}

guint32
perf_places_intern_chain (PerfPlaces *self, const PerfSpace *space, gint64 time, const GArray *chain)
{
  Link *links = (Link *) g_array_set_size (self->links, chain->len)->data;
  Link link = { .context = PERF_CONTEXT_USER };
  guint n_links = 0;
  guint32 stack = 0;

  for (guint i = 0; i < chain->len; i++)
    {
      guint64 word = g_array_index (chain, guint64, i);

      if (word == PERF_CHAIN_CUT)
        stack = native_functions_get_cut_stack (self->functions);
      else if (word == PERF_CHAIN_INFERRED)
        link.is_inferred = TRUE;
      else if (perf_chain_is_mark (word))
        link = (Link){ .context = word };
      else
        {
          /* A return address points past the call, so step back to stay on the calling line. */
          link.address = word - link.is_caller;
          links[n_links++] = link;
          link = (Link){ .context = link.context, .is_caller = TRUE };
        }
    }

  while (n_links > 0)
    {
      Frames frames = find_frames (self, space, time, &links[--n_links]);

      for (guint32 i = 0; i < frames.count; i++)
        stack = ember_index_writer_intern_stack (self->writer, stack, frames.first + i);
    }
  return stack;
}
