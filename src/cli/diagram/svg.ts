import { type Area, AREA_TITLES, COLORS, type Graph, type GraphEdge, type GraphNode } from './graph';

const FONT = 'fontname="Helvetica" fontcolor="#212529"';

const escaped = (text: string): string => text.replace(/[&<>"\\]/g, (character) => `&#${character.charCodeAt(0)};`);
const small = (text: string, color = '#495057'): string => `<font point-size="10" color="${color}">${text}</font>`;

function nodeAttributes({ lines: [name = '', ...details], style }: GraphNode): string {
  const label = [escaped(name), ...details.map((line) => small(escaped(line)))].join('<br/>');
  return `label=<${label}> fillcolor="${COLORS[style].fill}" color="${COLORS[style].line}"`;
}

function edgeAttributes({ visibility, lines }: GraphEdge): string {
  const { line: color } = COLORS[visibility];
  const rows = lines.map((line) => `<tr><td align="left">${small(escaped(line), color)}</td></tr>`).join('');
  const label = rows && `label=<<table border="0" cellpadding="1" cellspacing="0">${rows}</table>>`;
  return `color="${color}" style=${visibility === 'Public' ? 'solid' : 'dashed'} ${label}`;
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
  const legend = used.map((visibility) => small(LEGEND[visibility], COLORS[visibility].line)).join(small(' &#160; &#160; '));
  const heading = `<table border="0" cellspacing="0"><tr><td align="left">${escaped(title)}</td></tr><tr><td align="left">${legend}</td></tr></table>`;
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
    `graph [rankdir=LR newrank=true labeljust=l nodesep=0.3 ranksep=0.3 ${FONT}]`,
    `node [shape=box style="rounded,filled" fontsize=12 margin="0.18,0.1" width=1.3 ${FONT}]`,
    `edge [arrowsize=0.7 penwidth=1.3 ${FONT}]`,
    // Graphviz stacks from the bottom up.
    ...graphs.map(graphDot).reverse(),
    '}',
  ];
  // Loaded only here: it is larger than the rest of the program.
  const { instance } = await import('@viz-js/viz');
  return (await instance()).renderString(dot.join('\n'), { format: 'svg' });
}
