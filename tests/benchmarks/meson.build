benchmarks = [
  'bench-scale',
]

foreach name : benchmarks
  executable(name, name + '.c', dependencies: document_dep)
endforeach
