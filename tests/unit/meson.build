unit_deps = [document_dep, paint_dep]
drawn_trace = static_library('drawn-trace', 'drawn-trace.c', dependencies: unit_deps)

unit_environment = {
  'G_DEBUG': 'fatal-warnings',
  # GLib's slice allocator would hide leaks and overruns from the sanitizers.
  'G_SLICE': 'always-malloc',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'lsan.supp'),
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

foreach name : [
  'code-map',
  'decoding',
  'dotnet',
  'paint',
  'properties',
  'reports',
  'selection',
  'states',
  'trees',
  'worker',
]
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', link_with: drawn_trace, dependencies: unit_deps),
    env: unit_environment,
    protocol: 'tap',
    suite: 'unit',
    timeout: 120,
  )
endforeach
