#pragma once

#include "ember-import.h"

extern const EmberImporter chrome_importer;
extern const EmberImporter collapsed_importer;
extern const EmberImporter container_importer;
extern const EmberImporter counters_csv_importer;
extern const EmberImporter counters_json_importer;
extern const EmberImporter cpuprofile_importer;
extern const EmberImporter gcdump_importer;
extern const EmberImporter heapsnapshot_importer;
extern const EmberImporter nettrace_importer;
extern const EmberImporter perf_data_importer;
extern const EmberImporter perf_script_importer;
extern const EmberImporter pprof_importer;
extern const EmberImporter speedscope_importer;

/* NULL ends the list. */
extern const EmberImporter *const ember_importers[];
