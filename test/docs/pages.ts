import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '../..');

export interface Sample {
  /** The page and the line of the opening fence. */
  place: string;
  language: string;
  /** What a fragment stands in. A fence names it after the language, where no renderer shows it: "ts in=cluster-props". */
  context?: string;
  code: string;
}

const FENCED = /^( *)```(.*)\n([^]*?)^\1```$/gm;

export function parsePage(path: string, text: string) {
  const samples = [...text.matchAll(FENCED)].map(({ 2: info, 3: code, index }): Sample => ({
    place: `${path}:${text.slice(0, index).split('\n').length}`,
    language: info.split(' ')[0],
    context: /\bin=(\S+)/.exec(info)?.[1],
    code,
  }));
  return { path, samples, prose: text.replace(FENCED, '') };
}

export type Page = ReturnType<typeof parsePage>;

const manual = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name));

export const PAGES = ['README.md', ...manual]
  .filter((path) => path.endsWith('.md'))
  .map((path) => parsePage(path, readFileSync(join(ROOT, path), 'utf8')));

export const samplesIn = (language: string) =>
  PAGES.flatMap(({ samples }) => samples).filter((sample) => sample.language === language);
