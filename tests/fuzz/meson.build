# With -Dfuzz, libFuzzer drives each harness (see scripts/fuzz). Without, it is a test of its seeds,
# among which are the inputs that once found a fault.
harnesses = {
  'hostfile': [],
  'hpl_dat': [],
  'measurements': [],
  'otf2': files('traces.c'),
  'platform': [],
  'result': [],
  'rules': [],
  'topology_conf': [],
  'trace': files('traces.c'),
  'words': files('../../src/cli/series.c'),
}
fuzzing = get_option('fuzz')
driver = static_library('fuzz-driver', 'driver.c', fuzzing ? [] : 'seeds.c', dependencies: base_glib)
foreach name, more : harnesses
  harness = executable('fuzz-' + name, name + '.c', more, link_whole: driver,
    include_directories: include_directories('..'),
    dependencies: [algorithms, study], link_args: fuzzing ? '-fsanitize=fuzzer' : [])
  if not fuzzing
    test('seeds-' + name, harness, args: meson.current_source_dir() / 'seeds' / name)
  endif
endforeach
