import { ADDRESSES } from '../addresses';
import type { Machine } from '../machine';

/** Debian installs the real Ignition for its initramfs. */
const IGNITION = '/usr/lib/dracut/modules.d/30ignition/ignition';
const UNITS = '/etc/systemd/system';
const MIRROR_ADDRESS = '127.0.0.1:8099';

/** Where a booting machine finds the files of its mirror folder. */
export const MIRROR_URL = `http://${MIRROR_ADDRESS}`;

/** Boots a machine from user data: Ignition fetches the payload and writes its files, and then its units start. */
export async function boot(machine: Machine, userData: string, mirror: string) {
  // As on a stock system, there are no CNI plugins, and systemd-resolved has written this file.
  await machine.shell('rm -rf /opt/cni /etc/cni /etc/containerd');
  await machine.writeFile('/run/systemd/resolve/resolv.conf', `nameserver ${ADDRESSES.externalDns}\n`);
  // Ignition ends by labelling what it wrote for SELinux, which a machine here does not have.
  await machine.writeFile('/etc/selinux/config', 'SELINUXTYPE=none\n');
  await machine.writeFile('/usr/local/sbin/setfiles', '#!/bin/sh\ncat >/dev/null\n', 0o755);
  await machine.writeFile('/run/user-data', userData, 0o600);

  const server = machine.startDaemon('mirror', 'busybox', ['httpd', '-f', '-p', MIRROR_ADDRESS, '-h', mirror]);
  for (const stage of ['fetch', 'files']) {
    // The `file` platform reads the named file, and asks no metadata service.
    const script =
      'IGNITION_CONFIG_FILE=/run/user-data timeout 300 "$1" -platform file -stage "$2" -log-to-stdout 2>&1 | cut -c-300 | grep -v "^[ {}]" >&2';
    await machine.shell(script, IGNITION, stage);
  }
  server.stop();
  await startUnits(machine);
}

/** Stands in for systemd: runs each enabled unit's command, the one-shot ones first. */
async function startUnits(machine: Machine) {
  const presets = await machine.exec('cat', ['/etc/systemd/system-preset/20-ignition.preset']);
  const units = await Promise.all([...presets.matchAll(/^enable (\S+)$/gm)].map(([, name]) => readUnit(machine, name)));
  for (const { command } of units.filter(({ isOneShot }) => isOneShot)) await machine.shell(command);
  for (const { name, command } of units.filter(({ isOneShot }) => !isOneShot)) {
    machine.startDaemon(name, 'bash', ['-c', command]);
  }
}

async function readUnit(machine: Machine, name: string) {
  const text = await machine.shell('cat "$1" "$1".d/*.conf 2>/dev/null || true', `${UNITS}/${name}`);
  const values = (key: string) => [...text.matchAll(new RegExp(`^${key}=-?(.*)$`, 'gm'))].map(([, value]) => value);
  const environment = values('EnvironmentFile').map((file) => `[ ! -e ${file} ] || . ${file};`);
  const start = values('ExecStart').at(-1);
  // The kubelet counts on this: it exits if containerd is not ready yet. Three tries, so that a real fault is seen.
  const retries = values('Restart').includes('always') ? `for _ in 1 2; do ${start}; sleep 2; done;` : '';
  const command = ['set -a;', ...environment, retries, 'exec', start].join(' ');
  return { name, command, isOneShot: values('Type').includes('oneshot') };
}
