#include "ember-open.h"

#include "ember-cache.h"
#include "ember-import.h"

/* @entry is nullable. */
static EmberIndex *
import_file (GFile *file,
             EmberCacheEntry *entry,
             const EmberOpenOptions *options,
             GCancellable *cancellable,
             GError **error)
{
  g_autoptr (EmberSource) source = ember_source_open (file, cancellable, error);
  g_autoptr (EmberDatabase) database = NULL;

  if (source == NULL)
    return NULL;
  ember_source_watch (source, options->progress, options->progress_data);

  /* A cache that cannot be written must not keep a trace from opening. */
  database = entry != NULL ? ember_cache_entry_begin (entry) : NULL;
  if (database == NULL)
    database = ember_database_create (NULL);
  if (!ember_import (source, database, error))
    return NULL;

  if (entry != NULL)
    ember_cache_entry_publish (entry);
  return ember_index_load (g_steal_pointer (&database), error);
}

EmberTrace *
ember_trace_open (GFile *file, const EmberOpenOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberCacheEntry) entry =
      options->bypasses_cache ? NULL : ember_cache_entry_new (file, cancellable);
  EmberIndex *index = entry != NULL ? ember_cache_entry_load (entry) : NULL;

  if (index == NULL)
    index = import_file (file, entry, options, cancellable, error);
  return index != NULL ? ember_trace_new (index) : NULL;
}
