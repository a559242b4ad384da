suites += {'coroutine': [files('coroutine.c'), [coroutine]]}
