notes_deps = [index_dep]

notes_dep = declare_dependency(
  link_with: static_library(
    'ember-notes',
    'ember-note-store.c',
    'ember-note.c',
    dependencies: notes_deps,
  ),
  include_directories: '.',
  dependencies: notes_deps,
)
