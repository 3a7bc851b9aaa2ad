symbols_deps = [bytes_dep]

symbols_dep = declare_dependency(
  link_with: static_library(
    'ember-symbols',
    'ember-code-map.c',
    'ember-dotnet-name.c',
    'ember-symbol-search.c',
    dependencies: symbols_deps,
  ),
  include_directories: '.',
  dependencies: symbols_deps,
)
