sources += files('figures.cpp', 'storage_checks.cpp')
