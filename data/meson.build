# Templates, icons and the example are compiled in, so that the program works from any prefix.
resources = gnome.compile_resources(
  'emberline-resources',
  'emberline.gresource.xml',
  source_dir: ['.', '..' / 'ui'],
  c_name: 'ember',
)
