analysis_deps = [index_dep]

analysis_dep = declare_dependency(
  link_with: static_library(
    'ember-analysis',
    'ember-call-tree.c',
    'ember-density.c',
    'ember-event-list.c',
    'ember-format.c',
    'ember-hot-spots.c',
    'ember-lanes.c',
    'ember-method-report.c',
    'ember-outline.c',
    'ember-overview.c',
    'ember-profile.c',
    'ember-query.c',
    'ember-scorecard.c',
    'ember-span-list.c',
    'ember-states.c',
    'ember-summary.c',
    'ember-symbol-table.c',
    'ember-trace.c',
    'ember-vocabulary.c',
    'ember-warnings.c',
    dependencies: analysis_deps,
  ),
  include_directories: '.',
  dependencies: analysis_deps,
)
