capture_deps = [bytes_dep]

capture_dep = declare_dependency(
  link_with: static_library(
    'ember-capture',
    'ember-capture-error.c',
    'ember-cgroup.c',
    'ember-proc.c',
    'native/ember-sampler.c',
    'native/sampler-events.c',
    'native/sampler-file.c',
    'native/sampler-mappings.c',
    'native/sampler-proc.c',
    'native/sampler-wait.c',
    'native/sampler-watch.c',
    dependencies: [capture_deps, zstd_dep],
  ),
  include_directories: '.',
  dependencies: capture_deps,
)
