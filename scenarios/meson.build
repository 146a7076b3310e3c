shipped_entries = []
foreach name : [
  'interleave-32k',
  'residual-fragmentation',
  'thesis/files-1',
  'thesis/files-2',
  'thesis/files-3',
  'thesis/files-4',
  'thesis/files-5',
  'thesis/files-6',
]
  text = import('fs').read(name + '.toml')
  shipped_entries += 'ShippedScenario{"' + name + '", R"toml(' + text + ')toml"},'
endforeach
