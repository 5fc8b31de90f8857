import { Gauge } from 'prom-client';
import type { Cache, HostedCluster } from '../../runtime';
import type { ManagementFeature } from '../feature';

const SUMMARY_CONDITIONS = ['Available', 'Progressing', 'Degraded', 'ValidConfiguration'];

let fleet: Cache<HostedCluster> | undefined;

new Gauge({
  name: 'hsc_cluster_info',
  help: 'Always 1, for each HostedCluster.',
  labelNames: ['cluster_namespace', 'cluster', 'cluster_id', 'platform', 'version'],
  collect() {
    this.reset();
    for (const { metadata, spec, status } of fleet?.list() ?? []) {
      const about = {
        cluster_id: spec.clusterID ?? metadata.uid,
        platform: spec.platform.type,
        version: status?.version?.desired.version ?? '',
      };
      this.set({ cluster_namespace: metadata.namespace, cluster: metadata.name, ...about }, 1);
    }
  },
});

new Gauge({
  name: 'hsc_cluster_condition',
  help: '1 while a condition of a HostedCluster is True, and 0 otherwise.',
  labelNames: ['cluster_namespace', 'cluster', 'type'],
  collect() {
    this.reset();
    for (const { metadata, status } of fleet?.list() ?? []) {
      for (const { type, status: value } of status?.conditions?.filter((entry) =>
        SUMMARY_CONDITIONS.includes(entry.type),
      ) ?? []) {
        this.set({ cluster_namespace: metadata.namespace, cluster: metadata.name, type }, Number(value === 'True'));
      }
    }
  },
});

/** Only the leader reports these, so that each cluster is counted once. */
export const fleetMetrics: ManagementFeature = {
  name: 'fleet-metrics',
  start({ clusters }) {
    fleet = clusters;
  },
};
