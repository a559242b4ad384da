algorithm_sources += files(
  'chain.c',
  'default.c',
  'fifo.c',
  'paths.c',
  'ring.c',
  'sendrecv.c',
  'tree.c',
  'tuning.c',
)
