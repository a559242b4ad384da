suites += {'job': [files('cell.c', 'memory.c', 'slurm_array.c', 'slurm_job.c'), [algorithms, job]]}
