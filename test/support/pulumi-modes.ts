import { type MockCloud, type Recording, runProgram } from './pulumi';
import { awsCloud, awsModes } from './pulumi-aws';
import { azureCloud, azureModes } from './pulumi-azure';
import { gcpCloud, gcpModes } from './pulumi-gcp';

type Programs = Record<string, (overrides?: any) => unknown>;

const CLOUDS: [Programs, MockCloud][] = [
  [awsModes, awsCloud],
  [azureModes, azureCloud],
  [gcpModes, gcpCloud],
];

/** The publishing modes that have a cloud side, by their names in the publishing matrix. */
export const CLOUD_MODES = CLOUDS.flatMap(([programs]) => Object.keys(programs));

/**
 * Runs one mode under mocks, as the cluster `clusters/example`. The recording has the cloud resources, and the
 * Kubernetes objects as `manifests`. `overrides` are arguments of the stack.
 */
export function recordMode(mode: string, { preview = false, overrides = {} } = {}): Promise<Recording> {
  const found = CLOUDS.find(([programs]) => mode in programs);
  if (!found) throw new Error(`${mode} is not among the cloud modes: ${CLOUD_MODES.join(', ')}`);
  const [programs, cloud] = found;
  return runProgram(() => programs[mode](overrides), { cloud, preview });
}
