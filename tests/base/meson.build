suites += {'base': [files('codec.c', 'children.c', 'format.c', 'text.c'), [codec]]}
