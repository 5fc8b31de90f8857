import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Page, PAGES, parsePage, ROOT } from './pages';

/** As GitHub makes them, which numbers those that repeat. */
function anchorsOf({ prose }: Page) {
  const slugs = [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

const ANCHORS = new Map(PAGES.map((page) => [page.path, anchorsOf(page)]));

function linksOf({ path, prose }: Page) {
  return [...prose.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)].map(([text, file, anchor]) => ({
    text: text.slice(2, -1),
    target: file ? join(dirname(path), file) : path,
    anchor,
  }));
}

const brokenLinks = (page: Page) =>
  linksOf(page)
    .filter(({ target, anchor }) => !(anchor ? ANCHORS.get(target)?.includes(anchor) : existsSync(join(ROOT, target))))
    .map(({ text }) => text);

test.each(PAGES)('the links of $path lead to files and headings that exist', (page) => {
  expect(brokenLinks(page)).toEqual([]);
});

test.each(PAGES)('the source files and folders that $path names exist', ({ prose }) => {
  const paths = [...prose.matchAll(/`((?:lib|src|test|scripts|examples)\/[a-z\d./-]+)`/g)].map(([, path]) => path);
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test('a broken link is caught', () => {
  const page = parsePage('docs/new.md', '[a](aws.md#privatelink) [b](aws.md#private-link) [c](amazon.md)');
  expect(brokenLinks(page)).toEqual(['aws.md#private-link', 'amazon.md']);
});

test('the README links to every page of the manual', () => {
  const linked = linksOf(PAGES[0]).map(({ target }) => target);
  const pages = PAGES.map(({ path }) => path).filter((path) => dirname(path) === 'docs');
  expect(pages.filter((path) => !linked.includes(path))).toEqual([]);
});
