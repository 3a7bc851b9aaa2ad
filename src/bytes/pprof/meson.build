protobuf_c_dep = dependency('libprotobuf-c', version: '>= 1.3', include_type: 'system')

pprof_sources = custom_target(
  input: 'pprof.proto',
  output: ['pprof.pb-c.c', 'pprof.pb-c.h'],
  command: [find_program('protoc-c', 'protoc'), '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)

pprof_dep = declare_dependency(
  link_with: static_library('ember-pprof', pprof_sources, dependencies: protobuf_c_dep),
  sources: pprof_sources[1],
  include_directories: include_directories('.', is_system: true),
  dependencies: protobuf_c_dep,
)
