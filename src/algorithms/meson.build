algorithm_sources = []
foreach folder : [
  'common', 'barrier', 'bcast', 'reduce', 'allreduce', 'gather', 'scatter', 'allgather',
  'alltoall', 'reduce_scatter', 'scan', 'nccl',
]
  subdir(folder)
endforeach

# Linked whole: nothing names an algorithm's symbols, the catalogue finds it by its section.
algorithms_lib = static_library('algorithms', algorithm_sources,
  include_directories: includes, gnu_symbol_visibility: 'hidden', pic: true)
algorithms = declare_dependency(link_whole: algorithms_lib, dependencies: schedule)
