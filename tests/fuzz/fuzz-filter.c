/* The filter language, and the other short texts that users type. */

#include "../unit/drawn-trace.h"
#include "compare/ember-baseline.h"
#include "ember-providers.h"
#include "ember-query-terms.h"
#include "ember-trigger.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static EmberTrace *trace;
  g_autofree char *text = g_utf8_make_valid ((const char *) data, (gssize) size);
  g_autoptr (GArray) providers = ember_providers_new ();
  g_auto (EmberQuery) query = EMBER_QUERY_INIT;

  if (trace == NULL)
    trace = ember_test_trace ("Shop!Shop.Cart.Add System.Linq.Enumerable.Sum 3\nthread=2 Shop.Cart.Add 2\n");
  if (ember_query_add_terms (&query, trace, text, NULL))
    {
      ember_profile_unref (ember_profile_new (trace, &query));
      g_free (ember_query_dup_terms (trace, &query));
    }
  ember_providers_add (providers, text, NULL);
  ember_trigger_parse (&(EmberTrigger){ 0 }, text, NULL);
  ember_basis_parse (text, &(EmberBasis){ 0 }, NULL);
  return 0;
}
