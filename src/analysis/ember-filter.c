#include "ember-filter.h"
#include "ember-large.h"

static const EmberTerm *
term_at (const EmberFilter *self, guint position)
{
  return g_ptr_array_index (self->terms, position);
}

EmberFilter *
ember_filter_new (const EmberIndex *index, GPtrArray *terms, guint32 switched_off)
{
  EmberFilter *self;

  g_return_val_if_fail (terms->len <= EMBER_TERM_LIMIT, NULL);

  if (terms->len == 0)
    return NULL;
  self = g_atomic_rc_box_new0 (EmberFilter);
  self->terms = g_ptr_array_ref (terms);
  self->switched_off = switched_off;
  self->index = index;
  for (guint i = 0; i < terms->len; i++)
    if (ember_filter_is_on (self, i) && ember_term_is_about_frames (term_at (self, i)))
      self->terms_that[term_at (self, i)->action] |= 1u << i;
  return self;
}

EmberFilter *
ember_filter_ref (EmberFilter *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
filter_clear (gpointer data)
{
  EmberFilter *self = data;

  g_ptr_array_unref (self->terms);
  g_free (self->terms_of_function);
  g_free (self->stacks);
}

void
ember_filter_unref (EmberFilter *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, filter_clear);
}

gboolean
ember_filter_equal (const EmberFilter *a, const EmberFilter *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  if (a->terms->len != b->terms->len || a->switched_off != b->switched_off)
    return FALSE;
  for (guint i = 0; i < a->terms->len; i++)
    if (!g_str_equal (term_at (a, i)->text, term_at (b, i)->text))
      return FALSE;
  return TRUE;
}

EmberFilter *
ember_filter_toggle (const EmberFilter *self, guint term)
{
  return ember_filter_new (self->index, self->terms, self->switched_off ^ 1u << term);
}

EmberFilter *
ember_filter_remove (const EmberFilter *self, guint term)
{
  g_autoptr (GPtrArray) terms = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_term_unref);
  guint32 switched_off = 0;

  for (guint i = 0; i < self->terms->len; i++)
    if (i != term)
      {
        switched_off |= (guint32) !ember_filter_is_on (self, i) << terms->len;
        g_ptr_array_add (terms, ember_term_ref (g_ptr_array_index (self->terms, i)));
      }
  return ember_filter_new (self->index, terms, switched_off);
}

char *
ember_filter_dup_text (const EmberFilter *self, gboolean only_shaping)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < ember_filter_count (self); i++)
    if (ember_filter_is_on (self, i) && (!only_shaping || term_at (self, i)->action >= EMBER_TERM_FOLD))
      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", term_at (self, i)->text);
  return g_string_free (text, FALSE);
}

static guint32
match_terms (const EmberFilter *self, const EmberFunction *function)
{
  guint32 matches = 0;

  for (guint i = 0; i < self->terms->len; i++)
    if ((self->terms_that[term_at (self, i)->action] >> i & 1) &&
        ember_term_matches_function (term_at (self, i), function))
      matches |= 1u << i;
  return matches;
}

static const guint32 *
get_terms_of_functions (EmberFilter *self)
{
  if (g_once_init_enter (&self->terms_of_function))
    {
      guint32 *matches = g_new0 (guint32, self->index->functions->len);

      for (guint32 id = 1; id < self->index->functions->len; id++)
        matches[id] = match_terms (self, ember_index_function (self->index, id));
      g_once_init_leave (&self->terms_of_function, matches);
    }
  return self->terms_of_function;
}

guint32
ember_filter_match (EmberFilter *self, EmberTermAction action, guint32 function)
{
  return self != NULL && self->terms_that[action] != 0
             ? get_terms_of_functions (self)[function] & self->terms_that[action]
             : 0;
}

/* The stacks are tested as recorded, which is why the order of terms never matters. */
static guint8 *
sift_stacks (EmberFilter *self, guint32 required, guint32 forbidden)
{
  const guint32 *terms_of_function = get_terms_of_functions (self);
  g_autofree guint32 *seen = ember_large_new0 (guint32, self->index->stacks->len);
  guint8 *stacks = g_malloc (self->index->stacks->len);

  for (guint32 id = 0; id < self->index->stacks->len; id++)
    {
      const EmberStackNode *stack = ember_index_stack (self->index, id);

      seen[id] = seen[stack->parent] | terms_of_function[stack->function];
      stacks[id] = (seen[id] & (required | forbidden)) == required;
    }
  return stacks;
}

const guint8 *
ember_filter_get_stacks (EmberFilter *self)
{
  guint32 required = self != NULL ? self->terms_that[EMBER_TERM_KEEP] | self->terms_that[EMBER_TERM_FROM] : 0;

  if (self == NULL || (required | self->terms_that[EMBER_TERM_DROP]) == 0)
    return NULL;
  if (g_once_init_enter (&self->stacks))
    g_once_init_leave (&self->stacks, sift_stacks (self, required, self->terms_that[EMBER_TERM_DROP]));
  return self->stacks;
}

gboolean
ember_filter_keeps_stack (EmberFilter *self, guint32 stack)
{
  const guint8 *stacks = ember_filter_get_stacks (self);

  return stacks == NULL || stacks[stack];
}

gboolean
ember_filter_keeps_event (const EmberFilter *self,
                          const char *const *kinds,
                          const char *name,
                          gint64 duration)
{
  for (guint i = 0; i < ember_filter_count (self); i++)
    {
      const EmberTerm *term = term_at (self, i);
      gboolean matches;

      if (!ember_filter_is_on (self, i) || ember_term_is_about_frames (term))
        continue;
      matches = term->subject == EMBER_SUBJECT_DURATION ? ember_range_contains (term->range, duration)
                                                        : ember_term_matches_name (term, kinds, name);
      if (matches == (term->action == EMBER_TERM_DROP))
        return FALSE;
    }
  return TRUE;
}

gboolean
ember_filter_keeps_symbol (const EmberFilter *self, const EmberFunction *symbol)
{
  return self == NULL || (match_terms (self, symbol) &
                          (self->terms_that[EMBER_TERM_KEEP] | self->terms_that[EMBER_TERM_DROP])) ==
                             self->terms_that[EMBER_TERM_KEEP];
}
