#include "ember-gauges.h"

#include <glib/gi18n.h>
#include <math.h>

const EmberGaugeInfo ember_gauges[] = {
  [EMBER_GAUGE_CPU] = { "cpu", "cpu_percent", N_ ("CPU, of one core"), "%" },
  [EMBER_GAUGE_ALLOCATION] = { "alloc", "alloc_bytes_per_second", N_ ("Allocation rate"), "bytes/s", TRUE },
  [EMBER_GAUGE_HEAP] = { "heap", "heap_bytes", N_ ("Heap size"), "bytes", TRUE },
  [EMBER_GAUGE_GC_TIME] = { "gc", "gc_percent", N_ ("Time paused for GC"), "%", TRUE },
  [EMBER_GAUGE_CONTENTION] = { "contention", "contentions_per_second", N_ ("Lock contention"), "count/s",
                               TRUE },
  [EMBER_GAUGE_EXCEPTIONS] = { "exceptions", "exceptions_per_second", N_ ("Exceptions"), "count/s", TRUE },
  [EMBER_GAUGE_POOL_THREADS] = { "threads", "pool_threads", N_ ("Thread-pool threads"), "count", TRUE },
  [EMBER_GAUGE_POOL_QUEUE] = { "queue", "pool_queue", N_ ("Thread-pool queue"), "count", TRUE },
  [EMBER_GAUGE_REQUESTS] = { "requests", "requests_per_second", N_ ("Requests"), "count/s", TRUE },
  [EMBER_GAUGE_FAILED_REQUESTS] = { "errors", "failed_requests_per_second", N_ ("Failed requests"), "count/s",
                                    TRUE },
  [EMBER_GAUGE_LATENCY_P50] = { "p50", "latency_p50_ms", N_ ("Median latency of the slowest route"), "ms",
                                TRUE },
  [EMBER_GAUGE_LATENCY_P95] = { "p95", "latency_p95_ms", N_ ("p95 latency of the slowest route"), "ms",
                                TRUE },
  [EMBER_GAUGE_RESIDENT] = { "memory", "resident_bytes", N_ ("Resident memory"), "bytes" },
  [EMBER_GAUGE_READ] = { "read", "read_bytes_per_second", N_ ("Read from files and pipes"), "bytes/s" },
  [EMBER_GAUGE_WRITTEN] = { "write", "written_bytes_per_second", N_ ("Written to files and pipes"),
                            "bytes/s" },
  [EMBER_GAUGE_DISK_READ] = { "disk-read", "disk_read_bytes_per_second", N_ ("Read from disk"), "bytes/s" },
  [EMBER_GAUGE_DISK_WRITTEN] = { "disk-write", "disk_written_bytes_per_second", N_ ("Written to disk"),
                                 "bytes/s" },
  [EMBER_GAUGE_THROTTLED] = { "cpu-throttled", "throttled_percent", N_ ("Scheduler periods throttled"), "%" },
  [EMBER_GAUGE_CPU_LIMIT] = { "cpu-limit", "cpu_limit_percent", N_ ("CPU limit, of one core"), "%" },
  [EMBER_GAUGE_MEMORY_LIMIT] = { "memory-limit", "memory_limit_bytes", N_ ("Memory limit"), "bytes" },
  [EMBER_GAUGE_MEMORY_CHARGED] = { "memory-charged", "memory_charged_bytes",
                                   N_ ("Memory counted against the limit"), "bytes" },
};

EmberGaugeReading
ember_reading_blank (void)
{
  EmberGaugeReading reading = { 0 };

  for (int i = 0; i < EMBER_N_GAUGES; i++)
    reading.values[i] = NAN;
  return reading;
}
