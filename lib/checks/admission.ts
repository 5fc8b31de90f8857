import { celField, forEachService, type AdmissionRule } from '../api/admission';
import { type CustomResourceDefinition } from '../api/crd-shape';
import { customResourceDefinitions } from '../api/crds';
import { PLATFORM_TYPES } from '../api/platforms';
import { alternatives } from '../util/problems';
import { SERVICE_NAMES } from '../api/names';
import type { PlatformType } from '../api/types.generated';
import { traitsOf } from '../publishing/platforms';
import { NETWORK_ADMISSION_RULES } from './network-admission';

function rulesOf(type: PlatformType): AdmissionRule[] {
  const { strategies, access } = traitsOf({ type });
  const elsewhere = `self.platform.type != '${type}'`;
  const supported = strategies.BuiltIn;
  if (!supported) {
    return [{ rule: elsewhere, message: `the built-in operator cannot run ${type}`, fieldPath: '.platform.type' }];
  }
  const tests = SERVICE_NAMES.map((name) => `(s.service != '${name}' || $.type in ${JSON.stringify(supported[name])})`);
  const choices = SERVICE_NAMES.map((name) => `${name} by ${alternatives(supported[name])}`);
  const bySupportedStrategy = {
    rule: `${elsewhere} || ${forEachService(tests.join(' && '))}`,
    message: `on ${type}, publish ${choices.join('; ')}`,
    fieldPath: '.services',
  };
  if (!access) return [bySupportedStrategy];
  const notPrivate = `${celField('self', { path: ['platform', ...access.path].join('.'), unset: access.default })} != 'Private'`;
  const privateByRoute = {
    rule: `${elsewhere} || ${notPrivate} || ${forEachService(`s.service != 'APIServer' || $.type == 'Route'`)}`,
    message: 'a Private cluster publishes APIServer by Route',
    fieldPath: '.services',
  };
  return [bySupportedStrategy, privateByRoute];
}

/** The CRDs as they are installed: the table of platforms is part of a HostedCluster's admission. */
export function builtInDefinitions(): CustomResourceDefinition[] {
  return customResourceDefinitions({ HostedCluster: [...PLATFORM_TYPES.flatMap(rulesOf), ...NETWORK_ADMISSION_RULES] });
}
