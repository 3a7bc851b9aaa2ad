paint_deps = [analysis_dep, notes_dep, pangocairo_dep]

paint_dep = declare_dependency(
  link_with: static_library(
    'ember-paint',
    'ember-change-layout.c',
    'ember-display-list.c',
    'ember-draw.c',
    'ember-flame-layout.c',
    'ember-legend.c',
    'ember-painter.c',
    'ember-picture.c',
    'ember-ruler.c',
    'ember-svg.c',
    'ember-theme.c',
    'ember-timeline-layout.c',
    'ember-timeline-probe.c',
    'ember-track-charts.c',
    'ember-track-spans.c',
    'ember-track-threads.c',
    'ember-tracks.c',
    'ember-tree-layout.c',
    'ember-waterfall-layout.c',
    'picture/ember-review.c',
    dependencies: paint_deps,
  ),
  include_directories: '.',
  dependencies: paint_deps,
)
