suites += {'model': [files('curve.c', 'message.c', 'node.c', 'parameters.c'), model]}
