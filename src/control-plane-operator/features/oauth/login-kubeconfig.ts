export interface LoginTarget {
  readonly clusterName: string;
  readonly server: string;
  readonly issuer: string;
  readonly clientId: string;
  readonly scopes: readonly string[];
  /** PEM. Where one is absent, the user's machine decides what to trust. */
  readonly serverCa?: string;
  readonly issuerCa?: string;
}

const INSTALL_HINT = 'Signing in needs the oidc-login plugin: kubectl krew install oidc-login';

const base64 = (text: string): string => Buffer.from(text).toString('base64');

/** A kubeconfig that holds no credential, and signs its user in through the oidc-login plugin. */
export function loginKubeconfig({
  clusterName,
  server,
  issuer,
  clientId,
  scopes,
  serverCa,
  issuerCa,
}: LoginTarget): string {
  // Its own names, so that it can be merged with the administrator's kubeconfig.
  const name = `${clusterName}-login`;
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    // The plugin by its file name: kubectl shows the hint only when the command itself is missing.
    command: 'kubectl-oidc_login',
    args: [
      'get-token',
      `--oidc-issuer-url=${issuer}`,
      `--oidc-client-id=${clientId}`,
      ...scopes.map((scope) => `--oidc-extra-scope=${scope}`),
      ...(issuerCa ? [`--certificate-authority-data=${base64(issuerCa)}`] : []),
    ],
    interactiveMode: 'Never',
    installHint: INSTALL_HINT,
  };
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': serverCa && base64(serverCa) } }],
    users: [{ name, user: { exec } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  return `${JSON.stringify(config, undefined, 2)}\n`;
}
