import { type Command, Option } from 'commander';
import type { Problem } from '../../../lib/api/problems';
import { describePlan } from '../../../lib/publishing/describe';
import type { PublishingPlan } from '../../../lib/publishing/plan-types';
import { type DeclarationFlags, readDeclarations, readingDeclarations } from '../declarations';
import { graphOf } from '../diagram/graph';
import { toMermaid } from '../diagram/mermaid';
import { toSvg } from '../diagram/svg';
import { reportProblems, type Terminal } from '../terminal';

const FORMATS = {
  text: (plans) => plans.map(describePlan).join('\n'),
  json: (plans) =>
    `${JSON.stringify(
      plans.map(({ name, paths }) => ({ cluster: name, paths })),
      null,
      2,
    )}\n`,
  mermaid: (plans) => toMermaid(plans.map(graphOf)),
  svg: (plans) => toSvg(plans.map(graphOf)),
} satisfies Record<string, (plans: readonly PublishingPlan[]) => string | Promise<string>>;

/** These keep a cluster from being applied, but say nothing about its paths, so a sketch can still be explained. */
const BESIDE_THE_POINT = ['missing-upstream-field', 'unsupported-field'];

function forExplaining(problem: Problem): Problem {
  return BESIDE_THE_POINT.includes(problem.code) ? { ...problem, severity: 'warning' } : problem;
}

export function addExplain(program: Command, terminal: Terminal): void {
  readingDeclarations(program.command('explain'))
    .description('show who reaches which service, and how')
    .addOption(new Option('--format <format>', 'how to show it').choices(Object.keys(FORMATS)).default('text'))
    .action(async (files: string[], flags: DeclarationFlags & { format: keyof typeof FORMATS }) => {
      const { problems, clusters } = readDeclarations(files, flags);
      if (!reportProblems(terminal, problems.map(forExplaining))) return;
      terminal.out(await FORMATS[flags.format](clusters.map(({ plan }) => plan)));
    });
}
