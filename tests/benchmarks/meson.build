executable('bench-scale', 'bench-scale.c', dependencies: paint_dep)
