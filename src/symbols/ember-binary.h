#pragma once

#include "ember-debug-info.h"
#include "ember-unwind.h"

/* An executable or a library that a recording names, with whatever could be found of it. Places
 * in it are offsets in its file. For one thread. */
typedef struct _EmberBinary EmberBinary;

typedef struct
{
  const char *path;
  const char *build_id; /* may be empty */
  guint64 inode;        /* or 0 */
  guint64 code_offset;  /* where its first executable mapping begins in the file */
} EmberBinaryIdentity;

typedef struct
{
  const char *file;     /* nullable: where the names come from */
  const char *refused;  /* nullable: a file of another build */
  const char *build_id; /* the file's, which may be empty */
  gboolean has_symbols; /* beyond those that it exports */
  gboolean has_lines;
  gboolean is_doubtful; /* nothing shows that the file is the one that ran */
} EmberBinaryFindings;

/* Blocks. Returns: (transfer full): never NULL, but it may know nothing. */
EmberBinary *ember_binary_open (EmberFileFinder *finder, const EmberBinaryIdentity *identity);
void ember_binary_free (EmberBinary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberBinary, ember_binary_free)

EmberBinaryFindings ember_binary_get_findings (const EmberBinary *self);

/* Fills @frames, an array of EmberSourceFrame, with the function at @offset and the calls inlined
 * there, outermost first. It is left empty if there is no name. */
void ember_binary_describe (EmberBinary *self, guint64 offset, GArray *frames);

/* Returns: (transfer full) (nullable) */
EmberUnwindRule *
ember_binary_find_rule (EmberBinary *self, guint64 offset, const EmberArchitecture *architecture);
