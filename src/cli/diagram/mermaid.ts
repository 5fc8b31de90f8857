import { type Area, COLORS, type Graph } from './graph';

const escaped = (text: string): string =>
  text.replace(/[^\w .,:/()-]/gu, (character) => `#${character.codePointAt(0)};`);
const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

function subgraph(id: string, title: string, lines: readonly string[]): string[] {
  return [`subgraph ${id}["${escaped(title)}"]`, ...indented(lines), 'end'];
}

function graphLines({ title, namespace, nodes, edges }: Graph, index: number): string[] {
  const id = (name: string): string => `c${index}_${name}`;
  const nodesIn = (area: Area): string[] =>
    nodes
      .filter((node) => node.area === area)
      .map((node) => `${id(node.id)}["${node.lines.map(escaped).join('<br>')}"]:::${node.style}`);
  return subgraph(id('cluster'), title, [
    'direction LR',
    ...nodesIn('outside'),
    ...subgraph(id('management'), 'Management cluster', [
      ...nodesIn('management'),
      ...subgraph(id('namespace'), namespace, nodesIn('controlPlane')),
    ]),
    ...edges.map(({ from, to, visibility }) => `${id(from)} ${visibility === 'Public' ? '-->' : '-.->'} ${id(to)}`),
  ]);
}

/** Private paths are dashed. */
export function toMermaid(graphs: readonly Graph[]): string {
  const styles = Object.entries(COLORS).map(
    ([name, { fill, line }]) => `classDef ${name} fill:${fill},stroke:${line},color:#212529`,
  );
  return `${['flowchart LR', ...indented([...graphs.flatMap(graphLines), ...styles])].join('\n')}\n`;
}
