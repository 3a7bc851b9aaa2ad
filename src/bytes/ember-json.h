#pragma once

#include "ember-source.h"

/* Reads JSON of any size a value at a time, in the order of the file. For one thread.
 *
 *   for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
 *     if (g_str_equal (key, "sizes"))
 *       ember_json_read_integers (json, sizes);
 *     else
 *       ember_json_skip (json);
 *
 * Each function that reads a value consumes exactly one, and skips it if it is of another kind.
 * Once the input has ended or failed every loop ends, so a parser checks once, at the end.
 * Texts are valid UTF-8, and last until the next call. */
typedef struct _EmberJson EmberJson;

typedef enum
{
  EMBER_JSON_END, /* of an array, an object or the input */
  EMBER_JSON_NULL,
  EMBER_JSON_BOOLEAN,
  EMBER_JSON_NUMBER,
  EMBER_JSON_TEXT,
  EMBER_JSON_ARRAY,
  EMBER_JSON_OBJECT,
} EmberJsonKind;

/* @source must outlive the reader. */
EmberJson *ember_json_new (EmberSource *source);
void ember_json_free (EmberJson *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberJson, ember_json_free)

/* Returns: the kind of the next value, which is left to be read. */
EmberJsonKind ember_json_peek (EmberJson *self);
void ember_json_skip (EmberJson *self);

gboolean ember_json_enter_object (EmberJson *self);
/* Returns: the key of the value that is to be read next, or NULL after leaving the object. */
const char *ember_json_next_key (EmberJson *self);

gboolean ember_json_enter_array (EmberJson *self);
/* Returns: whether an element is to be read next; FALSE after leaving the array. */
gboolean ember_json_next_element (EmberJson *self);

/* Entering and the first step in one, to begin a for loop with. */
static inline const char *
ember_json_first_key (EmberJson *self)
{
  return ember_json_enter_object (self) ? ember_json_next_key (self) : NULL;
}

static inline gboolean
ember_json_first_element (EmberJson *self)
{
  return ember_json_enter_array (self) && ember_json_next_element (self);
}

/* Returns: a text, or a number or boolean as JSON spells it; for anything else an empty string. */
const char *ember_json_read_text (EmberJson *self);

/* Replaces *@text with a copy of that. With @text NULL, the value is skipped. */
void ember_json_take_text (EmberJson *self, char **text);

/* These also take a number in quotes, as some writers spell large ones. */
gint64 ember_json_read_integer (EmberJson *self, gint64 fallback);
/* Returns: NAN if it is not a finite number. */
double ember_json_read_double (EmberJson *self);

/* Appends the next value, an array, to @integers as gint64, with -1 for an element that is none. */
void ember_json_read_integers (EmberJson *self, GArray *integers);
/* The same for doubles, with NAN. */
void ember_json_read_doubles (EmberJson *self, GArray *doubles);

/* Returns: whether a read has met the end of the input, or a fault in it. */
gboolean ember_json_has_stopped (const EmberJson *self);

/* Call it after reading. Fails with EMBER_ERROR_TRUNCATED if the input ended inside the outermost
 * value, and with EMBER_ERROR_DAMAGED if it stopped being JSON or goes on after that value. */
gboolean ember_json_check (EmberJson *self, GError **error);

/* Returns: how many bytes were sound. */
guint64 ember_json_get_offset (const EmberJson *self);

/* Returns: whether @head begins an object, and shows @key among that object's own keys. */
gboolean ember_json_head_has_key (EmberReader head, const char *key);

/* Returns: the kind of value that @head begins, if an object or an array of objects; else EMBER_JSON_END. */
EmberJsonKind ember_json_head_get_kind (EmberReader head);
