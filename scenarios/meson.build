shipped_entries = []
foreach name : [
  'interleave-32k',
  'residual-fragmentation',
  'remedies',
  'engines',
  'field/backup-server',
  'field/bittorrent',
  'field/database-init',
  'field/download-server',
  'field/growing-tables',
  'field/video-recorder',
  'field/vm-images',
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
