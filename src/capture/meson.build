capture_deps = [bytes_dep]

capture_dep = declare_dependency(
  link_with: static_library(
    'ember-capture',
    'ember-capture-error.c',
    'ember-cgroup.c',
    'ember-proc.c',
    dependencies: capture_deps,
  ),
  include_directories: '.',
  dependencies: capture_deps,
)
