sources += files('figures.cpp')
