import { type Area, AREA_TITLES, COLORS, type Graph, type GraphEdge, type GraphNode } from './graph';

// Graphviz knows the widths of Verdana, and DejaVu Sans, which stands in for it on Linux, has nearly the same.
const FONT = 'fontname="Verdana" fontcolor="#212529"';

const escaped = (text: string): string => text.replace(/[&<>"\\]/g, (character) => `&#${character.charCodeAt(0)};`);
const small = (text: string, color = '#495057'): string => `<font point-size="10" color="${color}">${text}</font>`;

function rows(cells: readonly string[], align: string): string {
  return cells.map((cell) => `<tr><td align="${align}">${cell}</td></tr>`).join('');
}

const table = (content: string): string => `<table border="0" cellpadding="1" cellspacing="0">${content}</table>`;

function nodeAttributes({ lines: [name = '', ...details], addresses = [], style }: GraphNode): string {
  const { fill, line } = COLORS[style];
  const heading = rows([escaped(name), ...details.map((text) => small(escaped(text)))], 'center');
  const names = rows(
    addresses.map((text) => small(escaped(text), line)),
    addresses.length > 1 ? 'left' : 'center',
  );
  return `label=<${table(heading + names)}> fillcolor="${fill}" color="${line}"${style === 'service' ? ' width=2.1' : ''}`;
}

function edgeAttributes({ visibility }: GraphEdge): string {
  return `color="${COLORS[visibility].line}" style=${visibility === 'Public' ? 'solid' : 'dashed'}`;
}

function box(id: string, label: string, attributes: string, content: readonly string[]): string {
  return `subgraph cluster_${id} { label=<${label}> ${attributes}\n${content.join('\n')}\n}`;
}

const LEGEND = { Public: 'Solid: public path', Private: 'Dashed: private path' } as const;

function graphDot({ title, namespace, nodes, edges }: Graph, index: number): string {
  const id = (name: string): string => `c${index}_${name}`;
  const nodesIn = (area: Area): string[] =>
    nodes.filter((node) => node.area === area).map((node) => `${id(node.id)} [${nodeAttributes(node)}]`);
  const used = [...new Set(edges.map(({ visibility }) => visibility))];
  const legend = used
    .map((visibility) => small(LEGEND[visibility], COLORS[visibility].line))
    .join(small(' &#160; &#160; '));
  const heading = table(rows([escaped(title), legend], 'left'));
  const area = 'fontsize=11 margin=14 style="rounded,filled" color="#ced4da" fillcolor="#f8f9fa"';
  const starts = nodes.filter(({ style }) => style === 'audience' || style === 'shutOut').map((node) => id(node.id));
  const whole = box(id('cluster'), heading, 'fontsize=16 color=white', [
    ...nodesIn('internet'),
    box(id('guest'), AREA_TITLES.guest, area, nodesIn('guest')),
    box(id('management'), AREA_TITLES.management, area, [
      ...nodesIn('management'),
      box(id('namespace'), `Namespace ${escaped(namespace)}`, 'fillcolor=white', nodesIn('controlPlane')),
    ]),
    ...edges.map((edge) => `${id(edge.from)} -> ${id(edge.to)} [${edgeAttributes(edge)}]`),
  ]);
  return `${whole}\n{ rank=same ${starts.join(' ')} }`;
}

/** Laid out by Graphviz. Private paths are green and dashed. */
export async function toSvg(graphs: readonly Graph[]): Promise<string> {
  const dot = [
    'digraph paths {',
    `graph [rankdir=LR newrank=true labeljust=l nodesep=0.3 ranksep=0.6 ${FONT}]`,
    `node [shape=box style="rounded,filled" fontsize=12 margin="0.18,0.1" width=1.3 ${FONT}]`,
    `edge [arrowsize=0.7 penwidth=1.3 tailport=e headport=w]`,
    // Graphviz stacks from the bottom up.
    ...graphs.map(graphDot).reverse(),
    '}',
  ];
  // Loaded only here: it is larger than the rest of the program.
  const { instance } = await import('@viz-js/viz');
  const svg = (await instance()).renderString(dot.join('\n'), { format: 'svg' });
  return svg.replaceAll('font-family="Verdana"', 'font-family="Verdana, DejaVu Sans, sans-serif"');
}
