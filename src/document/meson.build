document_deps = [import_dep, capture_dep, paint_dep, export_dep]

document_dep = declare_dependency(
  link_with: static_library(
    'ember-document',
    'ember-answer.c',
    'ember-attachments.c',
    'ember-baseline-order.c',
    'ember-bundle.c',
    'ember-call-list.c',
    'ember-call-rows.c',
    'ember-document.c',
    'ember-filter-sets.c',
    'ember-heap-listing.c',
    'ember-heap-state.c',
    'ember-listing.c',
    'ember-open.c',
    'ember-ownership.c',
    'ember-question.c',
    'ember-selection.c',
    'ember-user-keys.c',
    'ember-worker.c',
    dependencies: document_deps,
  ),
  include_directories: '.',
  dependencies: document_deps,
)
