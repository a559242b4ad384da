# The command reads cells too, but never links SimGrid.
cells = declare_dependency(sources: files('machine.c'), dependencies: [schedule, base_glib, jansson])

coroutine = declare_dependency(sources: files('coroutine.cpp'), include_directories: includes,
  dependencies: dependency('boost', modules: 'context', include_type: 'system'))

worker = executable('collsim-sim',
  files(
    'batches.c',
    'bounds/network.c',
    'bounds/walk.c',
    'collective.c',
    'contexts.c',
    'grid.c',
    'grid_jobs.c',
    'held_trace.c',
    'identity.c',
    'machine.c',
    'main.c',
    'messages.c',
    'replay.c',
    'reply.c',
    'routes.c',
    'run.c',
    'supervise.c',
    'time_profile.c',
    'traced_rank.c',
    'why/bound.c',
    'why/observer.c',
    'why/path.c',
    'why/timeline.c',
    'why/traffic.c',
    'world.c',
  ),
  dependencies: [algorithms, base_glib, cells, coroutine, engine, grid, plugin, trace, verify,
                 zlib, dependency('dl')],
  install: true, install_dir: libexec_dir)
