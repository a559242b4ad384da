verify_lib = static_library('verify',
  files('contents.c', 'dataflow.c', 'lockstep.c', 'proof.c', 'races.c', 'sweep.c', 'terms.c',
        'test_case.c'),
  dependencies: [schedule, base_glib], gnu_symbol_visibility: 'hidden', pic: true)
verify = declare_dependency(link_with: verify_lib, dependencies: [schedule, base_glib])
