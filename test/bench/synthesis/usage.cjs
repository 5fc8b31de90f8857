// Preloaded into a measured process: reports its peak memory in KiB on descriptor 3.
process.on('exit', () => process.getBuiltinModule('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
