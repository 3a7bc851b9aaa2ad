gnome.yelp(
  meson.project_name(),
  sources: [
    'cpu-sampling.page',
    'explain-a-stall.page',
    'find-slow-code.page',
    'index.page',
    'record.page',
    'requests.page',
  ],
  media: [
    'figures/window.png',
  ],
)
