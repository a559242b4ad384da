suites += {'job': [files('cell.c', 'memory.c'), [algorithms, job]]}
