// node plain-writer.mjs OBJECTS.json OUTDIR: the baseline, which only writes ready-made objects with cdk8s's YAML writer.
import { Yaml } from 'cdk8s';
import { mkdirSync, readFileSync } from 'node:fs';

const [, , input, outdir] = process.argv;
mkdirSync(outdir, { recursive: true });
JSON.parse(readFileSync(input, 'utf8')).forEach((objects, index) => Yaml.save(`${outdir}/${index}.yaml`, objects));
