# The tests build these for SMPI too, where the machine that they measure is known.
workload_sources = files('workload.c')
measure_sources = files('main.c', 'many_ranks.c', 'probes.c', 'session.c') + workload_sources

if 'mpi' in runtime
  executable('collsim-measure', measure_sources, dependencies: [runtime['mpi'], base_glib, libm],
    install: true, install_dir: libexec_dir)
endif
