suites += {'base': [files('format.c', 'text.c'), [base_glib]]}
