import { type Area, COLORS, type Graph, type GraphNode } from './graph';

const FONT = 'fontname="Helvetica" fontcolor="#212529"';

const escaped = (text: string): string => text.replace(/[&<>"\\]/g, (character) => `&#${character.charCodeAt(0)};`);

function nodeLabel({ lines: [name = '', ...details] }: GraphNode): string {
  return [
    escaped(name),
    ...details.map((line) => `<font point-size="10" color="#495057">${escaped(line)}</font>`),
  ].join('<br/>');
}

function box(id: string, title: string, attributes: string, content: readonly string[]): string {
  return `subgraph cluster_${id} { label=<${escaped(title)}> ${attributes}\n${content.join('\n')}\n}`;
}

function graphDot({ title, namespace, nodes, edges }: Graph, index: number): string {
  const id = (name: string): string => `c${index}_${name}`;
  const nodesIn = (area: Area): string[] =>
    nodes
      .filter((node) => node.area === area)
      .map(
        (node) =>
          `${id(node.id)} [label=<${nodeLabel(node)}> fillcolor="${COLORS[node.style].fill}" color="${COLORS[node.style].line}"]`,
      );
  return box(id('cluster'), title, 'fontsize=15 color=white', [
    ...nodesIn('outside'),
    box(id('management'), 'Management cluster', 'fontsize=11 color="#adb5bd"', [
      ...nodesIn('management'),
      box(id('namespace'), namespace, `color="${COLORS.service.line}"`, nodesIn('controlPlane')),
    ]),
    ...edges.map(
      ({ from, to, visibility }) =>
        `${id(from)} -> ${id(to)} [color="${COLORS[visibility].line}" style=${visibility === 'Public' ? 'solid' : 'dashed'}]`,
    ),
  ]);
}

/** Laid out by Graphviz. Private paths are green and dashed. */
export async function toSvg(graphs: readonly Graph[]): Promise<string> {
  const dot = [
    'digraph paths {',
    `graph [rankdir=LR style=rounded labeljust=l nodesep=0.25 ranksep=0.55 ${FONT}]`,
    `node [shape=box style="rounded,filled" fontsize=12 margin="0.2,0.1" ${FONT}]`,
    'edge [arrowsize=0.7 penwidth=1.3]',
    // Graphviz stacks from the bottom up.
    ...graphs.map(graphDot).reverse(),
    '}',
  ];
  // Loaded only here: it is larger than the rest of the program.
  const { instance } = await import('@viz-js/viz');
  return (await instance()).renderString(dot.join('\n'), { format: 'svg' });
}
