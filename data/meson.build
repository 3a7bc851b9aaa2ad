datadir = get_option('datadir')

install_man('emberline-cli.1')
install_data(
  'emberline-cli.bash',
  rename: 'emberline-cli',
  install_dir: datadir / 'bash-completion' / 'completions',
)

if not get_option('gtk')
  subdir_done()
endif

# Templates, icons and the example are compiled in, so that the program works from any prefix.
resources = gnome.compile_resources(
  'emberline-resources',
  'emberline.gresource.xml',
  source_dir: ['.', '..' / 'ui'],
  c_name: 'ember',
)

schema = application_id + '.gschema.xml'
install_data(schema, install_dir: datadir / 'glib-2.0' / 'schemas')
compiled_schema = custom_target(
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir', '@OUTDIR@', '@CURRENT_SOURCE_DIR@'],
  install: true,
  install_dir: datadir / 'emberline',
)

# Where the program looks for its manual before it is installed.
run_command('mkdir', '-p', meson.current_build_dir() / 'help' / 'C', check: true)
run_command(
  'ln',
  '-sfn',
  meson.project_source_root() / 'help' / 'C',
  meson.current_build_dir() / 'help' / 'C' / 'emberline',
  check: true,
)

foreach kind, place : {'desktop': ['.desktop', 'applications'], 'xml': ['.metainfo.xml', 'metainfo']}
  i18n.merge_file(
    type: kind,
    input: application_id + place[0] + '.in',
    output: application_id + place[0],
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: datadir / place[1],
  )
endforeach

install_man('emberline.1')
install_data(
  application_id + '.mime.xml',
  rename: application_id + '.xml',
  install_dir: datadir / 'mime' / 'packages',
)
icons = datadir / 'icons' / 'hicolor'
install_data('icons' / application_id + '.svg', install_dir: icons / 'scalable' / 'apps')
install_data('icons' / application_id + '-symbolic.svg', install_dir: icons / 'symbolic' / 'apps')

foreach program, folder : {'update-mime-database': 'mime', 'update-desktop-database': 'applications'}
  if find_program(program, required: false).found()
    meson.add_install_script(
      'sh',
      '-c',
      '[ -n "$DESTDIR" ] || @0@ "$MESON_INSTALL_PREFIX/@1@"'.format(program, datadir / folder),
    )
  endif
endforeach
