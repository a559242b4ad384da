subdir('runtime')
subdir('pmpi')
