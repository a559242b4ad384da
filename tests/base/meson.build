suites += {'base': [files('codec.c', 'format.c', 'text.c'), [codec]]}
