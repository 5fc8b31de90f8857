import { BACKENDS } from '../../../../lib/api/backends';
import { CIPHERS, tlsSettingsOf } from '../../../../lib/api/ciphers';
import { LISTENER_TLS } from '../../../contracts/listener-tls';
import type { Feature } from '../../framework';

/** The containers of our own programs that end TLS for a published service. */
const LISTENERS = ['oauth-server', BACKENDS.Ignition.serviceName, BACKENDS.Konnectivity.serviceName];

export const tlsProfile = (): Feature => ({
  name: 'tls-profile',
  enabled: ({ spec }) => tlsSettingsOf(spec) !== undefined,

  apiServer({ spec }) {
    const { minVersion, ciphers } = tlsSettingsOf(spec) ?? {};
    return {
      flags: { 'tls-min-version': minVersion, 'tls-cipher-suites': ciphers?.map((name) => CIPHERS[name]).join(',') },
    };
  },

  adjust(workload, { spec }) {
    for (const container of workload.spec.template.spec.containers.filter(({ name }) => LISTENERS.includes(name))) {
      container.env = [...(container.env ?? []), { name: LISTENER_TLS, value: JSON.stringify(tlsSettingsOf(spec)) }];
    }
  },
});
