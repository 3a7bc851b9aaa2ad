#include "ember-answer.h"

#include "compare/ember-change-list.h"
#include "ember-query-terms.h"
#include "ember-scorecard.h"

EmberAnswer *
ember_answer_new (EmberTrace *trace, const EmberQuery *query, const EmberBaseline *baseline)
{
  g_autoptr (EmberProfile) profile = ember_profile_new (trace, query);
  EmberAnswer *self = g_new0 (EmberAnswer, 1);

  self->whole = profile->series != NULL ? profile->series->sum : 0;
  self->waiting = ember_profile_sum_waiting (profile);
  self->blame = ember_profile_blame_emptiness (profile);
  if (baseline != NULL)
    self->comparison = ember_compare (profile, NULL, baseline, &self->refusal);
  self->profile =
      ember_profile_ref (self->comparison != NULL ? self->comparison->profiles[EMBER_CURRENT] : profile);
  if (self->comparison != NULL)
    self->gone = ember_profile_list_gone (self->profile);
  return self;
}

void
ember_answer_free (EmberAnswer *self)
{
  g_clear_pointer (&self->gone, g_array_unref);
  g_clear_pointer (&self->comparison, ember_comparison_unref);
  g_clear_error (&self->refusal);
  g_free (self->blame);
  ember_profile_unref (self->profile);
  g_free (self);
}
