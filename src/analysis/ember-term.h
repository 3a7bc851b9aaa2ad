#pragma once

#include "ember-query.h"

/* One term of the filter language: see help/reference/filters.md. Immutable. */

#define EMBER_TERM_LIMIT 32
#define EMBER_FILTER_LENGTH_LIMIT 65536

typedef enum
{
  EMBER_TERM_KEEP,
  EMBER_TERM_DROP,
  EMBER_TERM_FOLD,
  EMBER_TERM_FROM,
  EMBER_N_TERM_ACTIONS
} EmberTermAction;

/* Those up to EMBER_SUBJECT_KIND are about frames, and one term may mix them. */
typedef enum
{
  EMBER_SUBJECT_TEXT,
  EMBER_SUBJECT_METHOD,
  EMBER_SUBJECT_TYPE,
  EMBER_SUBJECT_NAMESPACE,
  EMBER_SUBJECT_MODULE,
  EMBER_SUBJECT_KIND,
  EMBER_SUBJECT_THREAD,
  EMBER_SUBJECT_EVENT,
  EMBER_SUBJECT_TIME,
  EMBER_SUBJECT_DURATION,
  EMBER_N_SUBJECTS,
} EmberSubject;

typedef struct
{
  char *text;
  EmberTermAction action;
  EmberSubject subject; /* of its first value */
  EmberRange range;     /* of times or of durations */

  /*< private >*/
  GArray *patterns;
} EmberTerm;

/* How subjects and owners are spelled in a term. */
extern const char *const ember_subject_names[EMBER_N_SUBJECTS];
extern const char *const ember_owner_names[EMBER_N_OWNERS];

/* Returns: (transfer full): the terms in @text, or NULL with an EMBER_ERROR_USAGE that quotes the bad one. */
GPtrArray *ember_terms_parse (const char *text, GError **error);
EmberTerm *ember_term_ref (EmberTerm *self);
void ember_term_unref (EmberTerm *self);

/* Returns: (transfer full): the text of the term that does @action to exactly @value. */
char *ember_term_spell (EmberTermAction action, EmberSubject subject, const char *value);

static inline gboolean
ember_term_is_about_frames (const EmberTerm *self)
{
  return self->subject <= EMBER_SUBJECT_KIND;
}

gboolean ember_term_matches_function (const EmberTerm *self, const EmberFunction *function);

/* For threads and events: whether a value equals one of @ids, which end in NULL, or else is part of @name. */
gboolean ember_term_matches_name (const EmberTerm *self, const char *const *ids, const char *name);

/* Reads a number that is not negative. Returns: (transfer full): what follows it, or NULL if there is none.
 */
char *ember_parse_number (const char *text, double *number);

/* Reads such as "250ms", "1.5s" or "2m". A bare number is milliseconds. */
gboolean ember_parse_time (const char *text, gint64 *time);
