model_lib = static_library('model',
  files('curve.c', 'gpu.c', 'kernel_cost.c', 'local_cost.c', 'message.c', 'node.c', 'one_sided.c',
        'pages.c', 'parameters.c', 'table.c'),
  include_directories: includes, gnu_symbol_visibility: 'hidden', pic: true)
model = declare_dependency(link_with: model_lib, dependencies: [schedule, libm])
