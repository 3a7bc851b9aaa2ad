/* Any file: its importer, and then the analyses, which trust what an importer lets through. */

#include <sys/mman.h>
#include <unistd.h>

#include "ember-attachments.h"
#include "ember-hot-spots.h"
#include "ember-lanes.h"
#include "ember-warnings.h"
#include "findings/ember-diagnosis.h"
#include "fuzz.h"
#include "heap/ember-retention-words.h"

static void
analyse (EmberTrace *trace)
{
  EmberQuery query = EMBER_QUERY_INIT;
  g_autoptr (EmberRetention) retention = ember_retention_new_for_trace (trace, NULL, NULL, NULL, NULL);

  g_array_unref (ember_trace_list_warnings (trace));
  ember_lanes_free (ember_lanes_new (trace));
  ember_diagnosis_free (ember_diagnosis_new (trace, NULL, &query, NULL));
  if (retention != NULL)
    g_free (ember_retention_dup_sentence (retention));
  for (guint i = 0; i < trace->metrics->len; i++)
    {
      query.metric = ((const EmberSeries *) g_ptr_array_index (trace->metrics, i))->name;
      ember_profile_unref (ember_profile_new (trace, &query));
    }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  int descriptor = memfd_create ("input", 0);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", descriptor);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (EmberTrace) trace = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (write (descriptor, data, size), ==, size);
  trace = ember_trace_open (file, &(EmberOpenOptions){ .bypasses_cache = TRUE }, NULL, &error);
  g_assert_true ((trace == NULL) == (error != NULL));
  if (trace != NULL)
    analyse (trace);
  ember_attachments_free (ember_attachments_load (file, NULL));
  close (descriptor);
  return 0;
}
