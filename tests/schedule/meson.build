suites += {'schedule': [files('counting.c', 'faults.c', 'names.c', 'sweep.c'), [algorithms, verify]]}
