subdir('pprof')

bytes_deps = [gio_dep, math_dep]

bytes_dep = declare_dependency(
  link_with: static_library(
    'ember-bytes',
    'ember-draft.c',
    'ember-error.c',
    'ember-gzip.c',
    'ember-id-map.c',
    'ember-json.c',
    'ember-large.c',
    'ember-lines.c',
    'ember-reader.c',
    'ember-scrub.c',
    'ember-source.c',
    'ember-zstd.c',
    dependencies: [bytes_deps, zstd_dep, yajl_dep],
  ),
  include_directories: '.',
  dependencies: bytes_deps,
)
