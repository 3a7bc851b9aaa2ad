#pragma once

#include "ember-profile.h"

/* What a term can name in one trace, with its share: the source of completion and of the namespace tree. */

typedef struct
{
  EmberSubject subject; /* EMBER_SUBJECT_NAMESPACE, _MODULE, _KIND, _THREAD or _EVENT */
  char *name;
  double share; /* of the stacks that have it; NaN for an event */
  guint depth;  /* of a namespace beneath the outermost */
  gboolean is_mine;
} EmberGlossaryEntry;

/* The shares ignore the filter of @profile, so that what it hides can be brought back. Blocks.
 * Returns: (transfer full): an array of EmberGlossaryEntry. Namespaces come first, as a tree in
 * preorder with the largest siblings first. */
GArray *ember_glossary_new (const EmberProfile *profile);

typedef struct
{
  char *text; /* all of the input, completed */
  char *term;
  double share;
} EmberCompletion;

/* Returns: (transfer full): at most @limit EmberCompletion for the last term of @text, largest first. */
GArray *ember_glossary_complete (const GArray *glossary, const char *text, guint limit);
