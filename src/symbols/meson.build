symbols_dep = declare_dependency(
  link_with: static_library(
    'ember-symbols',
    'ember-code-map.c',
    'ember-dotnet-name.c',
    dependencies: bytes_dep,
  ),
  include_directories: '.',
  dependencies: bytes_dep,
)
