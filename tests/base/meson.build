suites += {'base': [files('format.c'), [base_glib]]}
