suites += {'schedule': [files('counting.c', 'faults.c', 'names.c', 'streams.c', 'sweep.c'), [algorithms, verify]]}
