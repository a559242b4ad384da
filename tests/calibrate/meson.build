shared_module('measure-smpi', measure_sources, name_prefix: '', c_args: smpi_program_args,
  dependencies: [libcollsim['smpi'], algorithms, grid, base_glib, libm],
  build_rpath: libcollsim_build_dir)
suites += {'calibrate': [files('nccl.c', 'triad.c'), [algorithms, study]]}
