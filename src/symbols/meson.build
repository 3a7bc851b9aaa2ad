symbols_deps = [bytes_dep]

symbols_dep = declare_dependency(
  link_with: static_library(
    'ember-symbols',
    'ember-architecture.c',
    'ember-binary.c',
    'ember-code-map.c',
    'ember-debug-info.c',
    'ember-debuginfod.c',
    'ember-dotnet-name.c',
    'ember-elf.c',
    'ember-file-finder.c',
    'ember-name-list.c',
    'ember-native-name.c',
    'ember-symbol-search.c',
    'ember-text-symbols.c',
    'ember-unwind.c',
    dependencies: [symbols_deps, libdw_dep, libiberty_dep],
  ),
  include_directories: '.',
  dependencies: symbols_deps,
)
