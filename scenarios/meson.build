shipped_entries = []
foreach name : [
  'interleave-32k',
  'residual-fragmentation',
  'remedies',
  'engines',
  'file-systems',
  'ageing',
  'sustained',
  'advise/blocks',
  'advise/reading',
  'advise/writing',
  'cluster/clients',
  'cluster/shared-file',
  'cpu/overhead',
  'cpu/tlb',
  'cpu/cache-sizes',
  'cpu/fft',
  'cpu/lzw',
  'cpu/page-placement',
  'cpu/shared-cache',
  'field/backup-server',
  'field/bittorrent',
  'field/database-init',
  'field/download-server',
  'field/growing-tables',
  'field/playback',
  'field/video-recorder',
  'field/vm-images',
  'thesis/files-1',
  'thesis/files-2',
  'thesis/files-3',
  'thesis/files-4',
  'thesis/files-5',
  'thesis/files-6',
  'thesis/transcode',
]
  text = import('fs').read(name + '.toml')
  shipped_entries += 'ShippedScenario{"' + name + '", R"toml(' + text + ')toml"},'
endforeach

published_entries = []
foreach number : [3, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]
  name = 'thesis/table-3.@0@'.format(number)
  published_entries += 'PublishedTable{"' + name + '", R"json(' + import('fs').read(name + '.json') + ')json"},'
endforeach
