# For the linters; the tests build these programs as users do.
static_library('interposed',
  files(
    'collectives.c',
    'corners.c',
    'failures.c',
    'features.c',
    'localised.c',
    'messages.c',
    'protocol.c',
    'random_calls.c',
    'real_only.c',
    'requests.c',
    '../../examples/cg.c',
    '../../examples/stencil.c',
    '../../examples/training.c',
    '../../examples/transpose.c',
  ),
  dependencies: [smpi, libm], include_directories: includes, build_by_default: false)
