suites += {'grid': [files('blas.c', 'cyclic.c'), grid]}

shared_module('calls-smpi', 'calls.c', name_prefix: '', c_args: smpi_program_args,
  dependencies: libcollsim['smpi'], build_rpath: libcollsim_build_dir)
if mpi.found()
  executable('calls-mpi', 'calls.c', dependencies: libcollsim['mpi'])
endif
