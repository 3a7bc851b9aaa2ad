project(
  'emberline',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

application_id = 'io.github.emberline.Emberline'
gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

config = configuration_data()
config.set_quoted('EMBER_APPLICATION_ID', application_id)
config.set_quoted('EMBER_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config_header = configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  ['-include', meson.project_build_root() / 'config.h'],
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Emberline"',
  # The floor is Debian 12. Naming it keeps newer calls out and newer deprecations quiet.
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Werror=implicit-function-declaration',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
libdw_dep = dependency('libdw', version: '>= 0.188', include_type: 'system')
libiberty_dep = cc.find_library('iberty')
math_dep = cc.find_library('m')
pangocairo_dep = dependency('pangocairo', include_type: 'system')
sqlite_dep = dependency('sqlite3', include_type: 'system')
yajl_dep = dependency('yajl', version: '>= 2.1', include_type: 'system')
zstd_dep = dependency('libzstd', version: '>= 1.4', include_type: 'system')

if get_option('gtk')
  adwaita_dep = [
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  ]
endif

subdir('data')
subdir('src')
subdir('po')
install_subdir('help' / 'reference', strip_directory: true, install_dir: datadir / 'doc' / 'emberline')
if get_option('gtk')
  subdir('help')
endif
if get_option('tests')
  subdir('tests')
endif
