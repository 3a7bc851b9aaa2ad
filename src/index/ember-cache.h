#pragma once

#include "ember-index.h"

#define EMBER_CACHE_CAP (G_GINT64_CONSTANT (2) << 30)

typedef struct
{
  guint n_indexes;
  gint64 bytes;
} EmberCacheUse;

char *ember_cache_dup_folder (void);

/* With @clears it first removes all that it can; open traces are not harmed. Blocks. */
EmberCacheUse ember_cache_measure (gboolean clears);

/* One trace's place in $XDG_CACHE_HOME/emberline. All of it blocks; call from any thread. */
typedef struct _EmberCacheEntry EmberCacheEntry;

/* @file is the one whose time of change counts. Returns: (transfer full) (nullable) */
EmberCacheEntry *ember_cache_entry_new (GFile *file, const char *fingerprint, GCancellable *cancellable);

/* Returns: (transfer full) (nullable): the stored index, if there is a sound one. */
EmberIndex *ember_cache_entry_load (EmberCacheEntry *self);

/* Returns: (transfer full) (nullable): an empty database under a temporary name, or NULL if the
 * cache cannot be written. It is deleted with the entry, unless it was published. */
EmberDatabase *ember_cache_entry_begin (EmberCacheEntry *self);

/* Gives the finished database its real name, in one step. A failure only costs time later. */
void ember_cache_entry_publish (EmberCacheEntry *self);

void ember_cache_entry_free (EmberCacheEntry *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCacheEntry, ember_cache_entry_free)
