subdir('unit')
subdir('benchmarks')
subdir('fuzz')

tap = find_program('harness/tap')
programs = {'EMBERLINE_CLI': cli.full_path()}

cli_tests = [
  'answers',
  'bad_input',
  'cache',
  'caveats',
  'compare',
  'events',
  'faults',
  'findings',
  'heap',
  'interchange',
  'interchange_corpus',
  'limits',
  'live',
  'live_native',
  'live_record',
  'native',
  'nettrace6',
  'output',
  'profiles',
  'render',
  'review',
  'sql',
  'usage',
]

window_tests = [
  'comparing',
  'endurance',
  'exploring',
  'keyboard',
  'live_menu',
  'opening',
  'sharing',
]

# Tests that record a real process go one at a time, so that it gets a processor.
# They go first, so that CI's linter can use the other meanwhile.
foreach name : cli_tests
  test(
    name,
    tap,
    args: files('cli' / 'test_@0@.py'.format(name)),
    env: programs,
    protocol: 'tap',
    suite: 'cli',
    timeout: 900,
    is_parallel: not name.startswith('live'),
    priority: name.startswith('live') ? 2 : 0,
  )
endforeach

if get_option('gtk')
  foreach name : window_tests
    test(
      name,
      tap,
      args: files('window' / 'test_@0@.py'.format(name)),
      env: programs + {'EMBERLINE': window.full_path()},
      protocol: 'tap',
      suite: 'window',
      timeout: 900,
      is_parallel: not name.startswith('live'),
      priority: name.startswith('live') ? 2 : 1,
    )
  endforeach
endif

test('layers', find_program('lint/check-layers'), suite: 'project')
test(
  'project',
  tap,
  args: files('project/test_project.py'),
  env: programs + {'EMBERLINE_BUILD': meson.project_build_root()},
  protocol: 'tap',
  suite: 'project',
  timeout: 900,
)
