import { gatesOf } from '../../../lib/api/feature-gate-releases';
import { admissionPluginsOf } from '../../../lib/checks/rules/api-server';
import { run } from '../../support/api-server';
import { describeWithPrograms, KUBERNETES_VERSIONS, program } from '../../support/programs';

for (const version of KUBERNETES_VERSIONS)
  describeWithPrograms('kube-apiserver')(`the tables of Kubernetes ${version}`, () => {
    const apiServer = (...flags: string[]) =>
      run(program('kube-apiserver', version), flags).catch(({ message }) => message as string);
    const gates = (state: string) => [...gatesOf(version)!].flatMap(([name, has]) => (has === state ? name : []));

    test('have the gates that its API server has', async () => {
      const offered = [...(await apiServer('--help')).matchAll(/kube:(\w+)=true\|false/g)].map(([, name]) => name);
      expect(offered.filter((name) => !gates('open').includes(name))).toEqual(['AllAlpha', 'AllBeta']);

      // It names every gate that it refuses, or the first. Without etcd it then stops in any case.
      const refusals = async (names: string[]) => {
        const answers = ['true', 'false'].map((value) =>
          apiServer(`--feature-gates=${names.map((name) => `${name}=${value}`)}`),
        );
        return (await Promise.all(answers)).join('\n').match(/unrecognized feature gate|feature is locked/)?.[0];
      };
      expect(await refusals(gates('open'))).toBeUndefined();
      for (const name of gates('locked').slice(0, 3)) expect(await refusals([name])).toBe('feature is locked');
      for (const name of gates('removed').slice(0, 3)) expect(await refusals([name])).toBe('unrecognized feature gate');
    });

    test('have its admission plugins', async () => {
      const [, listed] = /--enable-admission-plugins.*list of admission plugins: (.*?)\./.exec(
        await apiServer('--help'),
      )!;
      const refused = ['AlwaysAdmit', 'AlwaysDeny', 'ImagePolicyWebhook'];
      expect([...admissionPluginsOf(version), ...refused].sort()).toEqual(listed.split(', ').sort());
    });
  });
