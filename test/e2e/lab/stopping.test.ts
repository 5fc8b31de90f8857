import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describeWithLab, Lab, LAB_TIMEOUT_MS } from '../../lab';
import { run, waitFor } from '../../support/api-server';
import { page, pod, webServer } from './fixtures';

/** What a kubelet, kube-proxy and containerd would change on a machine of their own. */
const hostState = () =>
  run('sh', [
    '-c',
    `hostname; cat /etc/resolv.conf /proc/self/mounts; ip -brief link; ip route; iptables-save | grep -v '^#'
     cd /proc/sys; cat vm/overcommit_memory kernel/panic kernel/panic_on_oops net/ipv4/ip_forward
     cat net/netfilter/nf_conntrack_max /sys/module/nf_conntrack/parameters/hashsize
     ls -d /var/lib/kubelet /var/lib/cni /var/log/pods /opt/cni /etc/cni/net.d/* /usr/libexec/kubernetes || true`,
  ]);

/** Every process in a cgroup or below it, as its folder in /proc. */
async function processesIn(cgroup: string) {
  const pids = await run('sh', ['-c', 'find "$1" -name cgroup.procs -exec cat {} + || true', 'sh', cgroup]);
  return pids.match(/\d+/g)!.map((pid) => `/proc/${pid}`);
}

describeWithLab('a lab', () => {
  test.concurrent.each([
    ['Ctrl-C', 'SIGINT'],
    ['its parent being killed', 'SIGKILL'],
  ])(
    'leaves the machine as it was after %s',
    async (_how, signal) => {
      const before = await hostState();
      const command = ['--import', 'tsx', join(__dirname, '../../lab/share.ts')];
      // Detached, to be signalled as a whole group, as a terminal does it; so it needs another tie to this process.
      const parent = spawn('setpriv', ['--pdeathsig', 'KILL', process.execPath, ...command], { detached: true });
      const exited = once(parent, 'exit');
      let errors = '';
      parent.stderr.on('data', (data) => (errors += data));
      const [line] = await Promise.race([once(createInterface(parent.stdout), 'line'), exited]);
      if (typeof line !== 'string') throw new Error(`The lab did not start:\n${errors}`);

      const lab = Lab.attach(line.replace('HSC_LAB=', ''));
      const cgroups = readFileSync(lab.path('cgroups'), 'utf8').trim().split('\n');
      let processes: string[];
      try {
        await lab.apply(pod('default', 'web', webServer));
        await lab.waitFor('a pod', () => page(lab, 'http://10.244.0.2:8080'));
        await lab.startMachine();
        processes = await processesIn(cgroups[0]);
        expect(processes.length).toBeGreaterThan(15);
      } finally {
        process.kill(-parent.pid!, signal);
      }
      await exited;
      const traces = () => [lab.folder, ...cgroups, ...processes].filter(existsSync);
      // With the parent gone, the supervisor cleans up on its own, and the system's init reaps the orphans.
      if (signal === 'SIGKILL') await waitFor('every trace to go', () => traces().length === 0);

      expect(traces()).toEqual([]);
      expect(await hostState()).toBe(before);
    },
    LAB_TIMEOUT_MS,
  );
});
