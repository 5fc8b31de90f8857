import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../sandbox/sandbox';
import { Layer, sha256 } from './layers';

export interface Image {
  /** In full, as containerd stores them: `docker.io/library/busybox:1.37`. */
  names: string[];
  layers: Layer[];
  /** OCI runtime defaults, such as `Entrypoint` and `User`. */
  config?: object;
}

const OCI = 'application/vnd.oci.image';
const PATH = 'PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** Writes an OCI layout, leaving out the layers that the reader has already. */
function writeLayout(folder: string, images: Image[], known: Set<string>) {
  const blobs = join(folder, 'blobs/sha256');
  mkdirSync(blobs, { recursive: true });
  const blob = (kind: string, content: object) => {
    const json = JSON.stringify(content);
    writeFileSync(join(blobs, sha256(json)), json);
    return { mediaType: `${OCI}.${kind}.v1+json`, digest: `sha256:${sha256(json)}`, size: Buffer.byteLength(json) };
  };
  const files = new Map(images.flatMap(({ layers }) => layers.map(({ digest, file }) => [digest, file])));
  for (const [digest, file] of files) {
    if (!known.has(digest)) symlinkSync(file, join(blobs, digest.replace('sha256:', '')));
  }
  const manifests = images.flatMap(({ names, layers, config }) => {
    const manifest = blob('manifest', {
      schemaVersion: 2,
      mediaType: `${OCI}.manifest.v1+json`,
      config: blob('config', {
        os: 'linux',
        architecture: process.arch === 'x64' ? 'amd64' : process.arch,
        config: { Env: [PATH], ...config },
        rootfs: { type: 'layers', diff_ids: layers.map(({ digest }) => digest) },
      }),
      layers: layers.map(({ digest, size }) => ({ mediaType: `${OCI}.layer.v1.tar`, digest, size })),
    });
    return names.map((name) => ({ ...manifest, annotations: { 'io.containerd.image.name': name } }));
  });
  writeFileSync(join(folder, 'index.json'), JSON.stringify({ schemaVersion: 2, manifests }));
  writeFileSync(join(folder, 'oci-layout'), JSON.stringify({ imageLayoutVersion: '1.0.0' }));
}

/** Loads images into a sandbox's containerd, replacing any of the same name. */
export async function importImages(sandbox: Sandbox, images: Image[]) {
  const known = await sandbox.exec('ctr', ['--namespace=k8s.io', 'content', 'list', '--quiet']);
  const layout = mkdtempSync(sandbox.path('layout-'));
  try {
    writeLayout(layout, images, new Set(known.split('\n')));
    await sandbox.shell(
      'tar --create --dereference --directory "$1" oci-layout index.json blobs >"$1.tar"' +
        ' && ctr --namespace=k8s.io images import "$1.tar"',
      layout,
    );
  } finally {
    for (const path of [layout, `${layout}.tar`]) rmSync(path, { recursive: true, force: true });
  }
}
