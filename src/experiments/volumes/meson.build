sources += files('keys.cpp', 'new_file_system.cpp', 'warnings.cpp')
