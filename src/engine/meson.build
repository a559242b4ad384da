engine_lib = static_library('engine', files('engine.cpp', 'flow_aggregate.cpp'),
  dependencies: [model, simgrid])
engine = declare_dependency(link_with: engine_lib, dependencies: [model, simgrid])
