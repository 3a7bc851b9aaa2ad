index_deps = [bytes_dep]

index_dep = declare_dependency(
  link_with: static_library(
    'ember-index',
    'ember-cache.c',
    'ember-chunk.c',
    'ember-container-writer.c',
    'ember-container.c',
    'ember-context.c',
    'ember-database.c',
    'ember-event-cursor.c',
    'ember-fields-json.c',
    'ember-fields.c',
    'ember-index-writer.c',
    'ember-index.c',
    'ember-native-code.c',
    'ember-payload.c',
    'ember-schema.c',
    'ember-series.c',
    'ember-span-names.c',
    'ember-unresolved.c',
    'heap/ember-heap-draft.c',
    'heap/ember-heap-store.c',
    dependencies: [index_deps, sqlite_dep, yajl_dep],
  ),
  include_directories: '.',
  dependencies: index_deps,
)
