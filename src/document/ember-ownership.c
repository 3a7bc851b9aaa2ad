#include "ember-ownership.h"

#include "ember-term.h"
#include "ember-user-keys.h"

#define FILE_NAME "my-code.ini"
#define KEY "corrections"

static char *
dup_application (const EmberIndex *index)
{
  return ember_user_keys_dup_group (index->facts.process_name[0] != '\0' ? index->facts.process_name
                                                                         : "unnamed");
}

static GPtrArray *
load_corrections (const EmberIndex *index, GError **error)
{
  g_autoptr (GKeyFile) keys = ember_user_keys_load (FILE_NAME, error);
  g_autofree char *application = dup_application (index);
  g_autofree char *text = keys != NULL ? g_key_file_get_string (keys, application, KEY, NULL) : NULL;

  return keys != NULL ? ember_terms_parse (text != NULL ? text : "", error) : NULL;
}

static void
apply_term (const EmberTerm *term, EmberFunction *function)
{
  if (function->role == EMBER_ROLE_UNNAMED || function->role == EMBER_ROLE_CUT_MARKER ||
      !ember_term_is_about_frames (term) || !ember_term_matches_function (term, function))
    return;
  if (term->action == EMBER_TERM_KEEP)
    function->owner = EMBER_OWNER_MINE;
  else if (function->owner == EMBER_OWNER_MINE)
    function->owner = EMBER_OWNER_LIBRARY;
}

void
ember_ownership_apply (EmberIndex *index)
{
  g_autoptr (GPtrArray) terms = load_corrections (index, NULL);

  for (guint i = 0; terms != NULL && i < terms->len; i++)
    for (guint32 id = 1; id < index->functions->len; id++)
      apply_term (g_ptr_array_index (terms, i), &g_array_index (index->functions, EmberFunction, id));
}

/* Code is owned by the assembly, where the trace names one. */
static char *
spell_correction (const EmberFunction *function, gboolean is_mine)
{
  EmberTermAction action = is_mine ? EMBER_TERM_KEEP : EMBER_TERM_DROP;

  if (function->module[0] != '\0')
    return ember_term_spell (action, EMBER_SUBJECT_MODULE, function->module);
  if (function->name_space[0] != '\0')
    return ember_term_spell (action, EMBER_SUBJECT_NAMESPACE, function->name_space);
  return ember_term_spell (action, EMBER_SUBJECT_METHOD, function->name);
}

gboolean
ember_ownership_correct (const EmberIndex *index,
                         const EmberFunction *function,
                         gboolean is_mine,
                         GError **error)
{
  g_autofree char *application = dup_application (index);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GPtrArray) terms = NULL;
  g_autofree char *correction = NULL;
  g_autofree char *opposite = NULL;
  gboolean is_undoing = FALSE;

  if (function == NULL)
    return ember_user_keys_store (FILE_NAME, application, KEY, NULL, error);
  terms = load_corrections (index, error);
  if (terms == NULL)
    return FALSE;

  correction = spell_correction (function, is_mine);
  opposite = spell_correction (function, !is_mine);
  for (guint i = 0; i < terms->len; i++)
    {
      const EmberTerm *term = g_ptr_array_index (terms, i);

      if (g_str_equal (term->text, opposite))
        is_undoing = TRUE;
      else
        g_string_append_printf (text, "%s ", term->text);
    }
  g_string_append (text, is_undoing ? "" : correction);
  return ember_user_keys_store (FILE_NAME, application, KEY, g_strchomp (text->str), error);
}
