#include "ember-importers.h"

/* The first match wins, so formats without a magic number come last. */
const EmberImporter *const ember_importers[] = {
  &nettrace_importer,      &gcdump_importer,
  &perf_data_importer,     &chrome_importer,
  &container_importer,     &counters_csv_importer,
  &counters_json_importer, &cpuprofile_importer,
  &heapsnapshot_importer,  &speedscope_importer,
  &perf_script_importer,   &pprof_importer,
  &collapsed_importer,     NULL,
};
