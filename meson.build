project('collsim', 'c', 'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments(
  cc.get_supported_arguments('-Wshadow', '-Wmissing-prototypes', '-Wvla', '-ffp-contract=off'),
  language: 'c')
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-recover=all', language: 'c')
endif

libm = cc.find_library('m')
glib = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
jansson = dependency('jansson', include_type: 'system')
libxml = dependency('libxml-2.0', include_type: 'system')
simgrid = dependency('simgrid', include_type: 'system')

data_dir = get_option('datadir') / 'collsim'
libexec_dir = get_option('libexecdir') / 'collsim'

subdir('src')
subdir('platforms')
subdir('traces')
install_data('examples/my_bcast.c', install_dir: data_dir / 'examples')
install_subdir('reports', install_dir: data_dir, exclude_directories: 'collsim_reports/__pycache__')
install_subdir('docs', install_dir: get_option('datadir') / 'doc' / 'collsim')
install_subdir('examples', install_dir: get_option('datadir') / 'doc' / 'collsim')
install_data('README.md', 'CHANGELOG.md', 'LICENSE',
             install_dir: get_option('datadir') / 'doc' / 'collsim')
install_data('scripts/completion.sh', rename: 'collsim',
             install_dir: get_option('datadir') / 'bash-completion' / 'completions')
custom_target('manual', output: 'collsim.1', capture: true,
  command: [find_program('python3'), files('scripts/manual_page.py'), collsim],
  install: true, install_dir: get_option('mandir') / 'man1')

criterion = dependency('criterion', include_type: 'system', required: get_option('tests'))
if criterion.found()
  subdir('tests')
endif
