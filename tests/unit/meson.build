unit_support = [
  'drawn-trace.c',
]

support = static_library('test-support', unit_support, dependencies: document_dep)

unit_environment = {
  'G_DEBUG': 'fatal-warnings',
  # GLib's slice allocator would hide leaks and overruns from the sanitizers.
  'G_SLICE': 'always-malloc',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'lsan.supp'),
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

unit_tests = [
  'code-map',
  'container',
  'decoding',
  'dominators',
  'dotnet',
  'filters',
  'paint',
  'properties',
  'reports',
  'schedule',
  'selection',
  'states',
  'trees',
  'worker',
]

foreach name : unit_tests
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', link_with: support, dependencies: document_dep),
    env: unit_environment,
    protocol: 'tap',
    suite: 'unit',
    timeout: 120,
  )
endforeach
