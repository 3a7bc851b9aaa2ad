#include "ember-open.h"

#include <malloc.h>

#include "ember-cache.h"
#include "ember-container.h"
#include "ember-fingerprint.h"
#include "ember-import.h"
#include "ember-ownership.h"
#include "native/native-freshness.h"

#define GLIMPSE_SIZE (12 << 20)

/* @fingerprint and @entry are nullable. */
static EmberIndex *
import_file (GFile *file,
             const char *fingerprint,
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
  if (options->is_glimpse)
    ember_source_glimpse (source, GLIMPSE_SIZE);

  /* A cache that cannot be written must not keep a trace from opening. */
  database = entry != NULL ? ember_cache_entry_begin (entry) : NULL;
  if (database == NULL)
    database = ember_database_create (NULL);
  if (!ember_import (source, database, error))
    return NULL;

  ember_fingerprint_store (database, fingerprint);
  if (entry != NULL)
    ember_cache_entry_publish (entry);

  /* The arrays are too large to be put where the importer's small blocks were. */
  malloc_trim (0);
  return ember_index_load (g_steal_pointer (&database), error);
}

EmberDraft *
ember_bundle_extract_run (GFile *file, GCancellable *cancellable)
{
  g_autoptr (GFile) parent = g_file_get_parent (file);
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *role = g_strconcat (EMBER_PART_RUN_PREFIX, name, NULL);
  g_autoptr (EmberContainer) container = NULL;

  if (parent == NULL || g_file_query_file_type (parent, 0, cancellable) != G_FILE_TYPE_REGULAR)
    return NULL;
  container = ember_container_open (parent, cancellable, NULL);
  return container != NULL ? ember_container_extract (container, role, cancellable, NULL) : NULL;
}

EmberTrace *
ember_trace_open (GFile *file, const EmberOpenOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberDraft) run = ember_bundle_extract_run (file, cancellable);
  g_autoptr (GFile) on_disk = run != NULL ? g_file_get_parent (file) : g_object_ref (file);
  GFile *content = run != NULL ? ember_draft_get_file (run) : file;
  g_autofree char *fingerprint = ember_file_dup_fingerprint (content, cancellable);
  g_autoptr (EmberCacheEntry) entry = options->bypasses_cache || options->is_glimpse
                                          ? NULL
                                          : ember_cache_entry_new (on_disk, fingerprint, cancellable);
  EmberIndex *index = entry != NULL ? ember_cache_entry_load (entry) : NULL;

  if (index != NULL && !native_freshness_check (index->native))
    g_clear_pointer (&index, ember_index_free);
  if (index == NULL)
    index = import_file (content, fingerprint, entry, options, cancellable, error);
  if (index == NULL)
    return NULL;
  ember_ownership_apply (index);
  return ember_trace_new (index);
}
