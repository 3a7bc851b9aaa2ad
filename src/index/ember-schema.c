#include "ember-schema.h"

const char ember_schema_tables[] =
    "CREATE TABLE fact (key TEXT PRIMARY KEY, value);"
    "CREATE TABLE string (id INTEGER PRIMARY KEY, value);"
    "CREATE TABLE function (id INTEGER PRIMARY KEY, name, signature, module, namespace, type, label,"
    "                       short_label, owner, role);"
    "CREATE TABLE frame (id INTEGER PRIMARY KEY, function, address);"
    "CREATE TABLE stack (id INTEGER PRIMARY KEY, parent, frame);"
    "CREATE TABLE thread (id INTEGER PRIMARY KEY, system_id, name, is_main);"
    "CREATE TABLE object_type (id INTEGER PRIMARY KEY, name, label, trait);"
    "CREATE TABLE event_type (id INTEGER PRIMARY KEY, provider, name, layout, count);"
    "CREATE TABLE counter (id INTEGER PRIMARY KEY, name, label, unit, source, kind);"
    "CREATE TABLE counter_point (counter, time, value);"
    "CREATE TABLE metric (id INTEGER PRIMARY KEY, name, unit);"
    "CREATE TABLE sample_chunk (id INTEGER PRIMARY KEY, metric, count, data);"
    "CREATE TABLE span_chunk (id INTEGER PRIMARY KEY, count, data);"
    "CREATE TABLE event_chunk (id INTEGER PRIMARY KEY, first_time, last_time, data, payloads);";

#define TEXT_FACT(member)                              \
  {                                                    \
#member, TRUE, G_STRUCT_OFFSET(EmberFacts, member) \
  }
#define NUMBER_FACT(key, member)                     \
  {                                                  \
    key, FALSE, G_STRUCT_OFFSET (EmberFacts, member) \
  }

const EmberFactColumn ember_fact_columns[] = {
  TEXT_FACT (format),
  TEXT_FACT (process_name),
  TEXT_FACT (command_line),
  TEXT_FACT (runtime),
  TEXT_FACT (system),
  TEXT_FACT (architecture),
  TEXT_FACT (started),
  TEXT_FACT (context),
  NUMBER_FACT ("pid", pid),
  NUMBER_FACT ("processors", n_processors),
  NUMBER_FACT ("duration", duration),
  NUMBER_FACT ("end", end),
  NUMBER_FACT ("recorded_spans", recorded_spans),
  NUMBER_FACT ("untimed", is_untimed),
  NUMBER_FACT ("summed", is_summed),
  NUMBER_FACT ("foreign", is_foreign),
  NUMBER_FACT ("repaired_events", flaws[EMBER_FLAW_REPAIRED_EVENTS]),
  NUMBER_FACT ("skipped_records", flaws[EMBER_FLAW_SKIPPED_RECORDS]),
  NUMBER_FACT ("rounded_weights", flaws[EMBER_FLAW_ROUNDED_WEIGHTS]),
  NUMBER_FACT ("truncated_at", flaws[EMBER_FLAW_TRUNCATED]),
  NUMBER_FACT ("damaged_at", flaws[EMBER_FLAW_DAMAGED]),
  NUMBER_FACT ("lost_events", flaws[EMBER_FLAW_LOST_EVENTS]),
  NUMBER_FACT ("lost_samples", flaws[EMBER_FLAW_LOST_SAMPLES]),
  NUMBER_FACT ("slowed_sampler", flaws[EMBER_FLAW_SLOWED_SAMPLER]),
  NUMBER_FACT ("not_unwound", flaws[EMBER_FLAW_NOT_UNWOUND]),
  NUMBER_FACT ("no_names", flaws[EMBER_FLAW_NO_NAMES]),
  NUMBER_FACT ("lost_names", flaws[EMBER_FLAW_LOST_NAMES]),
  NUMBER_FACT ("sampler_gaps", flaws[EMBER_FLAW_SAMPLER_GAPS]),
  NUMBER_FACT ("guessed_spans", flaws[EMBER_FLAW_GUESSED_SPANS]),
  NUMBER_FACT ("unsampled_kernel", flaws[EMBER_FLAW_UNSAMPLED_KERNEL]),
  NUMBER_FACT ("over_quota", flaws[EMBER_FLAW_OVER_QUOTA]),
  NUMBER_FACT ("sampling_refused", flaws[EMBER_FLAW_SAMPLING_REFUSED]),
  { NULL },
};
