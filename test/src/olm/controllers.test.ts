import { registriesConf } from '../../../src/control-plane-operator/features/olm/controllers';

test('the controllers get the first mirror of each source, once', () => {
  const imageContentSources = [
    { source: 'quay.io', mirrors: ['mirror.example.com/"quay"', 'second.example.com'] },
    { source: 'quay.io', mirrors: ['third.example.com'] },
    { source: 'docker.io' },
  ];
  expect(registriesConf({ imageContentSources }).split('\n')).toEqual([
    '[[registry]]',
    'location = "quay.io"',
    '[[registry.mirror]]',
    'location = "mirror.example.com/\\"quay\\""',
    '',
  ]);
});
