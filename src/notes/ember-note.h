#pragma once

#include <glib.h>

#define EMBER_NOTE_LIMIT 200
#define EMBER_NOTE_LENGTH_LIMIT 1000 /* characters */

/* Immutable, so threads may share it. Its number is its position in its list, from 1. */
typedef struct
{
  char *id;
  char *text;
  GVariant *viewpoint; /* what it is about, and the selection that it was made in: see ember-viewpoint.h */
} EmberNote;

/* With @id NULL it is a new note, and otherwise another version of one. Sinks @viewpoint. */
EmberNote *ember_note_new (const char *id, const char *text, GVariant *viewpoint);
EmberNote *ember_note_ref (EmberNote *self);
void ember_note_unref (EmberNote *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberNote, ember_note_unref)

/* Lists are GPtrArrays of EmberNote. @notes is nullable. Returns: (transfer full) */
GPtrArray *ember_notes_copy (const GPtrArray *notes);

/* Returns: the position of the note with @id, or -1. */
int ember_notes_find (const GPtrArray *notes, const char *id);

/* Replaces the other version of @note, or else inserts it at @position or the end. */
void ember_notes_put (GPtrArray *notes, EmberNote *note, guint position);
void ember_notes_remove (GPtrArray *notes, const char *id);

/* The format of help/reference/ember-format.md. Both return (transfer full). */
GBytes *ember_notes_encode (const GPtrArray *notes);
GPtrArray *ember_notes_decode (GBytes *bytes, GError **error);

/* The same for one dictionary, such as a viewpoint. */
GBytes *ember_dictionary_encode (GVariant *dictionary);
GVariant *ember_dictionary_decode (GBytes *bytes, GError **error);
