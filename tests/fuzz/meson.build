foreach name : ['filter', 'ipc', 'trace']
  target = executable(
    'fuzz-' + name,
    'fuzz-' + name + '.c',
    get_option('fuzzing') ? [] : 'replay.c',
    link_with: support,
    link_args: get_option('fuzzing') ? '-fsanitize=fuzzer' : [],
    dependencies: document_dep,
  )

  # Inputs that once crashed it.
  finds = run_command('find', 'finds', '-name', name + '-*', check: true).stdout().split()
  if finds.length() > 0
    test('fuzz-' + name, target, args: files(finds), env: unit_environment, suite: 'unit', timeout: 120)
  endif
endforeach
