suites += {'model': [files('curve.c', 'message.c', 'parameters.c'), model]}
