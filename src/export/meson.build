export_deps = [paint_dep]

export_dep = declare_dependency(
  link_with: static_library(
    'ember-export',
    'ember-exhibit.c',
    'ember-export.c',
    'ember-redact-review.c',
    'ember-redact.c',
    'ember-report.c',
    'ember-result.c',
    'ember-sheet-text.c',
    'profiles/profiles-chrome.c',
    'profiles/profiles-collapsed.c',
    'profiles/profiles-job.c',
    'profiles/profiles-json.c',
    'profiles/profiles-pprof.c',
    'profiles/profiles-speedscope.c',
    dependencies: [export_deps, yajl_dep, pprof_dep],
  ),
  include_directories: '.',
  dependencies: export_deps,
)
