import { posix } from 'node:path';
import { MAP_FOLDER, sharedIngressConfig } from '../../haproxy/shared-ingress-config';
import { SHARED_INGRESS } from '../../api/backends';
import { sharedIngressNamespace } from '../claims';
import type { Management, Pod } from '../model';
import { at, list, type Resource, stringMap, text, texts, UNKNOWN } from '../resources';
import type { Walk } from '../walk';
import { type HaproxyConfig, listenersOf, parseHaproxyConfig, settingOf } from './parse';
import { passProxy, type Proxy } from './proxy';
import type { SharedMaps } from './shared-maps';

type Behaviour = Pick<Pod, 'listening' | 'serve'>;

const commandOf = (container: unknown): string[] => [...texts(container, 'command'), ...texts(container, 'args')];

function mapOf(file: string): Map<string, string> {
  const rows = file.split('\n').flatMap((line): [string, string][] => {
    const [, key, value = ''] = /^\s*([^#\s]\S*)\s*(.*?)\s*$/.exec(line) ?? [];
    return key ? [[key, value]] : [];
  });
  // The first of two equal keys counts.
  return new Map(rows.reverse());
}

/** The files that the containers of one pod template see. */
class PodFiles {
  private readonly maps = new Map<string, ReadonlyMap<string, string> | undefined>();

  constructor(
    private readonly management: Management,
    private readonly sharedMaps: SharedMaps,
    private readonly namespace: string,
    private readonly spec: unknown,
  ) {}

  read(container: unknown, path: string): { source: Resource; content: string } | undefined {
    const volume = this.volumeAt(container, path);
    const source = this.management.resources.named('ConfigMap', this.namespace, at(volume, 'configMap.name'));
    const items = list(volume, 'configMap.items');
    const file = posix.basename(path);
    const key =
      items.length > 0
        ? at(
            items.find((item) => at(item, 'path') === file),
            'key',
          )
        : file;
    const content = at(source?.value, 'data') === UNKNOWN ? UNKNOWN : stringMap(source?.value, 'data')[String(key)];
    return source && content !== undefined ? { source, content } : undefined;
  }

  map(container: unknown, path: string): ReadonlyMap<string, string> | undefined {
    if (!this.maps.has(path)) {
      const mounted = this.read(container, path);
      this.maps.set(path, mounted ? mapOf(mounted.content) : this.fromSidecar(container, path));
    }
    return this.maps.get(path);
  }

  private fromSidecar(container: unknown, path: string): ReadonlyMap<string, string> | undefined {
    const volume = this.volumeAt(container, path);
    const file = posix.basename(path);
    const sidecar = list(this.spec, 'containers').find(
      (each) =>
        commandOf(each).some((word) => word.endsWith('/shared-ingress.mjs')) &&
        this.volumeAt(each, `${MAP_FOLDER}/${file}`) === volume,
    );
    const live = volume && sidecar ? this.sharedMaps.file(file) : undefined;
    if (!live) return undefined;
    const folder = list(sidecar, 'env').find((variable) => at(variable, 'name') === 'FIXED_MAPS');
    return new Map([...live, ...mapOf(this.read(sidecar, `${text(folder, 'value')}/${file}`)?.content ?? '')]);
  }

  private volumeAt(container: unknown, path: string): unknown {
    const isAtPath = (mount: unknown): boolean =>
      at(mount, 'subPath') === posix.basename(path)
        ? at(mount, 'mountPath') === path
        : posix.resolve('/', text(mount, 'mountPath') ?? '') === posix.dirname(path);
    const name = at(list(container, 'volumeMounts').findLast(isAtPath), 'name');
    return list(this.spec, 'volumes').find((volume) => at(volume, 'name') === name);
  }
}

function probeFault(container: unknown, config: HaproxyConfig): string | undefined {
  const answers = (probe: unknown): boolean => {
    const named = list(container, 'ports').find((entry) => at(entry, 'name') === at(probe, 'port'));
    const port = at(named, 'containerPort') ?? at(probe, 'port');
    return listenersOf(config).some(
      ([bound, frontend]) => bound === port && settingOf(frontend, 'monitor-uri') === at(probe, 'path'),
    );
  };
  const failing = ['readinessProbe', 'livenessProbe'].find((name) => {
    const probe = at(container, `${name}.httpGet`);
    return probe && !answers(probe);
  });
  return failing && `no frontend answers its ${failing}, so its pods never serve`;
}

/** How a workload's pods behave, if they run HAProxy. */
export function haproxyBehaviour(
  management: Management,
  sharedMaps: SharedMaps,
  podOf: () => Pod,
  workload: Resource,
  spec: unknown,
): Behaviour | undefined {
  const container = list(spec, 'containers').find((each) => posix.basename(commandOf(each)[0] ?? '') === 'haproxy');
  if (!container) return undefined;
  const command = commandOf(container);
  const [path = '', ...more] = command.filter((_word, index) => command[index - 1] === '-f');
  const files = new PodFiles(management, sharedMaps, workload.namespace ?? '', spec);
  const file = more.length === 0 ? files.read(container, path) : undefined;
  const place = { stage: 'pod', resource: workload } as const;
  if (!file) {
    const serve = (walk: Walk): void =>
      more.length > 0
        ? walk.end('unclear', place, 'HAProxy reads several files, and only one is followed')
        : walk.lose(place, `no ConfigMap in the output supplies HAProxy's configuration, ${path}`);
    return { listening: () => undefined, serve };
  }
  const config = parseHaproxyConfig(file.content);
  const fault = probeFault(container, config);
  return {
    listening: () => (config.unclear.length > 0 ? undefined : listenersOf(config).map(([port]) => port)),
    serve(walk: Walk, port) {
      if (fault && config.unclear.length === 0) walk.end('broken', place, fault);
      const mapAt: Proxy['mapAt'] = (map) => files.map(container, map);
      passProxy({ management, pod: podOf(), source: file.source, config, sharedMaps, mapAt }, walk, port);
    },
  };
}

/** The shared ingress as this library builds it, for output that has its members only. */
export function standardSharedIngress(management: Management, sharedMaps: SharedMaps, member: Resource): Pod {
  const { containerPort, podLabels } = SHARED_INGRESS;
  const cluster = management.clusterIn(member.namespace);
  const config = parseHaproxyConfig(sharedIngressConfig(containerPort));
  const mapAt: Proxy['mapAt'] = (path) => sharedMaps.file(posix.basename(path));
  const pod: Pod = {
    namespace: sharedIngressNamespace(cluster),
    labels: podLabels,
    ports: new Map([[containerPort, undefined]]),
    listening: () => [containerPort],
    serve: (walk, port) => passProxy({ management, pod, source: member, config, sharedMaps, mapAt }, walk, port),
  };
  return pod;
}
