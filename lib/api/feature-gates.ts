import * as z from 'zod';
import { block, optional } from './fields';

const gates = z.array(z.string().regex(/^([A-Za-z0-9-]+\.)*[A-Za-z0-9-]+\.?$/, 'must be the name of a feature gate'));

export const featureGate = block('FeatureGate', {
  featureSet: optional(
    z.enum(['CustomNoUpgrade', 'DevPreviewNoUpgrade', 'TechPreviewNoUpgrade', 'OKD', '']),
    'The built-in operator has only CustomNoUpgrade. Despite the name, its clusters can still be upgraded.',
    "the release's defaults",
  ),
  customNoUpgrade: optional(
    block('CustomFeatureGates', {
      enabled: optional(gates, 'The gates to switch on.'),
      disabled: optional(gates, 'The gates to switch off.'),
    }),
    'Gates that differ from the defaults.',
  ),
});
