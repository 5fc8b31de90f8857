// Sorts the declarations into pages. Each stands once, on the page of its folder, and other pages link to it.
import { join, relative } from 'node:path';
import ts from 'typescript';
import { Sections } from './section';
import { type Declaration, type Export, Surface } from './surface';

interface Page {
  readonly file: string;
  readonly title: string;
  /** The key in package.json's `exports`. */
  readonly entryPoint?: string;
  /** Of the paths under dist/lib. The last page that matches has the declaration. */
  readonly holds: RegExp;
  readonly introduction: string;
}

const cloud = (name: string, title: string): Page => ({
  file: `${name}.md`,
  title,
  entryPoint: `./${name}`,
  holds: new RegExp(`^pulumi/${name}/`),
  introduction: `The Pulumi components for [${title}](../${name}.md).`,
});

const PAGES: readonly Page[] = [
  {
    file: 'cdk8s.md',
    title: 'cdk8s',
    entryPoint: '.',
    holds: /^/,
    introduction: 'The [constructs](../constructs.md). Most props of a cluster are [fields of its spec](spec.md).',
  },
  {
    file: 'spec.md',
    title: 'HostedCluster and NodePool',
    holds: /^api\/types\.generated/,
    introduction:
      'The fields of the objects, in YAML and as props. Start at [HostedClusterSpec](#hostedclusterspec) or ' +
      '[NodePoolSpec](#nodepoolspec). `hypershift-constructs` exports these types in the namespace `api`.',
  },
  {
    file: 'pulumi.md',
    title: 'Pulumi',
    entryPoint: './pulumi',
    holds: /^pulumi\//,
    introduction: 'The bridge from cdk8s to [Pulumi](../pulumi.md), and the types that the clouds share.',
  },
  cloud('aws', 'AWS'),
  cloud('azure', 'Azure'),
  cloud('gcp', 'Google Cloud'),
  {
    file: 'policy.md',
    title: 'Policy',
    entryPoint: './policy',
    holds: /^(policy|reachability)\//,
    introduction: 'The checks of [`hsc verify`](../verify.md), for cdk8s and Pulumi.',
  },
];

const NOTICE = '<!-- Written by `npm run api-report` from the doc comments in lib/. Change those, not this page. -->';

const nameOf = (declaration: Declaration): string => declaration.name?.text ?? '';
const isValue = (each: Declaration): boolean => ts.isClassDeclaration(each) || ts.isFunctionDeclaration(each);
const inReadingOrder = (a: Declaration, b: Declaration): number =>
  Number(isValue(b)) - Number(isValue(a)) || nameOf(a).localeCompare(nameOf(b), 'en');

class Reference {
  private readonly surface: Surface;
  private readonly exports: ReadonlyMap<string, readonly Export[]>;
  /** The exports, and whatever their types mention. */
  private readonly shown = new Set<Declaration>();

  constructor(
    private readonly root: string,
    entryPoints: Readonly<Record<string, string>>,
  ) {
    this.surface = new Surface(Object.values(entryPoints));
    this.exports = new Map(Object.entries(entryPoints).map(([key, file]) => [key, this.surface.exportsOf(file)]));
    for (const [key, list] of this.exports) {
      if (!PAGES.some(({ entryPoint }) => entryPoint === key)) throw new Error(`Give ${key} a page in ${__filename}`);
      for (const { declaration } of list) this.shown.add(declaration);
    }
    const collector = new Sections(this.surface, (mentioned) => (this.shown.add(mentioned), ''));
    for (const declaration of this.shown) collector.of(declaration);
  }

  text(page: Page): string {
    const sections = new Sections(this.surface, (declaration) => this.link(declaration, page));
    const body = this.on(page).flatMap((declaration) => [
      `## ${nameOf(declaration)}`,
      this.surface.isExported(declaration) ? '' : 'Not exported by name.',
      ...sections.of(declaration),
    ]);
    const others = PAGES.map((each) => (each === page ? `**${each.title}**` : `[${each.title}](${each.file})`));
    const head = [NOTICE, `# API reference: ${page.title}`, others.join(' · '), page.introduction];
    return `${[...head, this.overview(page), ...body].filter(Boolean).join('\n\n')}\n`;
  }

  /** The classes and functions, and the exports that stand under another name or on another page. */
  private overview(page: Page): string {
    if (!page.entryPoint) return '';
    const listed = this.exports
      .get(page.entryPoint)
      ?.filter(({ name }) => !name.includes('.'))
      .filter(({ name, declaration: it }) => isValue(it) || name !== nameOf(it) || this.pageOf(it) !== page)
      .sort((a, b) => inReadingOrder(a.declaration, b.declaration))
      .map(({ name, declaration }) => this.link(declaration, page, name));
    return `\`hypershift-constructs${page.entryPoint.slice(1)}\` exports ${listed?.join(', ')} and the types below.`;
  }

  private pageOf(declaration: Declaration): Page | undefined {
    const path = relative(join(this.root, 'dist/lib'), declaration.getSourceFile().fileName).replaceAll('\\', '/');
    return PAGES.findLast(({ holds }) => holds.test(path));
  }

  private on(page: Page | undefined): Declaration[] {
    return [...this.shown].filter((each) => this.pageOf(each) === page).sort(inReadingOrder);
  }

  private link(declaration: Declaration, from: Page, label = nameOf(declaration)): string {
    const [page, anchor] = [this.pageOf(declaration), nameOf(declaration).toLowerCase()];
    // GitHub numbers the anchors of headings that repeat.
    const repeat = [...this.shown]
      .filter((each) => nameOf(each).toLowerCase() === anchor && this.pageOf(each) === page)
      .sort(inReadingOrder)
      .indexOf(declaration);
    return `[\`${label}\`](${page === from ? '' : page?.file}#${anchor}${repeat > 0 ? `-${repeat}` : ''})`;
  }
}

/** The text of each page, by file name. `entryPoints` gives each key of `exports` its file of declarations. */
export function referencePages(root: string, entryPoints: Readonly<Record<string, string>>): Map<string, string> {
  const reference = new Reference(root, entryPoints);
  return new Map(PAGES.map((page) => [page.file, reference.text(page)]));
}
