import { Counter, Gauge, Histogram } from 'prom-client';

export const apiRequests = new Counter({
  name: 'hsc_api_requests_total',
  help: 'Requests to a Kubernetes API server.',
  labelNames: ['method', 'code'],
});

export const apiWrites = new Counter({
  name: 'hsc_api_writes_total',
  help: 'Requests that may change an object. Once all is settled, only those for leases go on.',
  labelNames: ['resource'],
});

export const relists = new Counter({
  name: 'hsc_watch_relists_total',
  help: 'Full lists made to fill or refill a cache.',
  labelNames: ['kind'],
});

export const reconcileSeconds = new Histogram({
  name: 'hsc_reconcile_duration_seconds',
  help: 'Time taken to reconcile one key.',
  labelNames: ['queue', 'result'],
  buckets: [0.01, 0.1, 1, 10, 60],
});

export const queueDepth = new Gauge({
  name: 'hsc_queue_depth',
  help: 'Keys that wait for a worker.',
  labelNames: ['queue'],
});

export const leader = new Gauge({ name: 'hsc_leader', help: '1 while this process holds the lease.' });
