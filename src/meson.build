# One static library for each layer, in the order that data flows. See help/reference/architecture.md.
subdir('bytes')
subdir('index')
subdir('symbols')
subdir('import')
subdir('capture')
subdir('analysis')
subdir('paint')
subdir('export')
subdir('document')
subdir('cli')
if get_option('gtk')
  subdir('widgets')
endif
