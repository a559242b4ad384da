plugin_lib = static_library('plugin', files('compile.c', 'isolate.c', 'plugin.c'),
  dependencies: [codec, verify], gnu_symbol_visibility: 'hidden', pic: true)

# A plugin calls the functions of schedule.h in the program that loads it.
plugin = declare_dependency(link_with: plugin_lib, link_args: '-Wl,--export-dynamic',
                            dependencies: [codec, verify, dependency('dl')])
