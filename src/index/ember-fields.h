#pragma once

#include <glib.h>

/* The named values of an event or a span, packed into one C string so that equal sets are
 * stored once. The separators are bytes that UTF-8 never uses, so no text needs escaping.
 * The packed string itself is therefore not UTF-8: read it with these functions only. */

typedef enum
{
  EMBER_FIELD_TEXT = 's',
  EMBER_FIELD_NUMBER = 'n',  /* spelled as in JSON */
  EMBER_FIELD_BOOLEAN = 'b', /* "true" or "false" */
  EMBER_FIELD_OBJECT = '{',  /* its members follow, up to the matching end */
  EMBER_FIELD_ARRAY = '[',
  EMBER_FIELD_END = '}',
} EmberFieldKind;

/* @key and @value must be valid UTF-8. */
void ember_fields_add (GString *fields, EmberFieldKind kind, const char *key, const char *value);
void ember_fields_add_text (GString *fields, const char *key, const char *value);
void ember_fields_add_integer (GString *fields, const char *key, gint64 value);
void ember_fields_add_double (GString *fields, const char *key, double value);
void ember_fields_add_address (GString *fields, const char *key, guint64 value);

typedef struct
{
  EmberFieldKind kind;
  const char *key;
  const char *value;

  /*< private >*/
  char *copy;
  char *rest;
} EmberFieldIter;

EmberFieldIter ember_fields_iterate (const char *fields);
gboolean ember_field_iter_next (EmberFieldIter *self);
void ember_field_iter_clear (EmberFieldIter *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberFieldIter, ember_field_iter_clear)

/* Returns: (transfer full) (nullable): the value of the first field called @key, at any depth. */
char *ember_fields_lookup (const char *fields, const char *key);

/* Returns: (transfer full): the values with their dotted paths: path, value, path, value… */
GStrv ember_fields_flatten (const char *fields);

/* Returns: (transfer full): "path=value" for each value, on one line. */
char *ember_fields_to_text (const char *fields);
