/** What every node of a cluster is told. It is all public but the pull secret; no CA key belongs here. */
export interface NodeCluster {
  /** The URLs that nodes dial. */
  apiServerUrl: string;
  ignitionUrl: string;
  /** Signs the serving certificates behind those URLs. */
  rootCa: string;
  /** Signs the certificate that the API server shows to kubelets. */
  kubeletClientCa: string;
  advertiseAddress: string;
  dnsAddress: string;
  ipv6: boolean;
  pauseImage: string;
  sshKeys?: string;
  trustBundle?: string;
  pullSecret?: string;
}
