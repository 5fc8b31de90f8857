import { type Area, AREA_TITLES, COLORS, type Graph, type GraphEdge } from './graph';

/** Mermaid would break a long hostname at its hyphens. */
const NO_WRAPPING = '%%{init: {"flowchart": {"wrappingWidth": 600}}}%%';

const escaped = (text: string): string =>
  text.replace(/[^\w .,:/()'-]/gu, (character) => `#${character.codePointAt(0)};`);
const quoted = (lines: readonly string[]): string => `"${lines.map(escaped).join('<br>')}"`;
const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

function subgraph(id: string, title: string, lines: readonly string[]): string[] {
  return [`subgraph ${id}[${quoted([title])}]`, ...indented(lines), 'end', `style ${id} fill:none,stroke:#adb5bd`];
}

function graphLines({ namespace, nodes, edges }: Graph, prefix: string): string[] {
  const id = (name: string): string => prefix + name;
  const nodesIn = (area: Area): string[] =>
    nodes
      .filter((node) => node.area === area)
      .map((node) => `${id(node.id)}(${quoted([...node.lines, ...(node.addresses ?? [])])}):::${node.style}`);
  const arrow = ({ visibility }: GraphEdge): string => (visibility === 'Public' ? '-->' : '-.->');
  return [
    ...nodesIn('internet'),
    ...subgraph(id('guest'), AREA_TITLES.guest, nodesIn('guest')),
    ...subgraph(id('management'), AREA_TITLES.management, [
      ...nodesIn('management'),
      ...subgraph(id('namespace'), namespace, nodesIn('controlPlane')),
    ]),
    ...edges.map((edge) => `${id(edge.from)} ${arrow(edge)} ${id(edge.to)}`),
  ];
}

/** Private paths are green and dashed. */
export function toMermaid(graphs: readonly Graph[]): string {
  const [only] = graphs.length === 1 ? graphs : [];
  const body = only
    ? graphLines(only, '')
    : graphs.flatMap((graph, index) =>
        subgraph(`c${index}`, graph.title, ['direction LR', ...graphLines(graph, `c${index}_`)]),
      );
  const edges = graphs.flatMap((graph) => graph.edges);
  const styles = Object.entries(COLORS).flatMap(([name, { fill, line }]) => {
    const links = edges.flatMap(({ visibility }, index) => (visibility === name ? index : []));
    const isUsed = graphs.some(({ nodes }) => nodes.some(({ style }) => style === name));
    return [
      ...(isUsed ? [`classDef ${name} fill:${fill},stroke:${line},color:#212529`] : []),
      ...(links.length > 0 ? [`linkStyle ${links.join(',')} stroke:${line}`] : []),
    ];
  });
  return `${[NO_WRAPPING, 'flowchart LR', ...indented([...(only ? [`%% ${only.title}`] : []), ...body, ...styles])].join('\n')}\n`;
}
