$urn: hypershift-constructs:azure:ClusterZones$azure-native:privatedns:PrivateZone::example-private
deleteBeforeReplace: true
deletedWith: urn:pulumi:stack::project::hypershift-constructs:azure:GuestNetwork$azure-native:resources:ResourceGroup::example-guest
inputs:
  location: global
  privateZoneName: example.guests.example.com
  resourceGroupName: example-guest7e69f011
provider: guest
---
$urn: hypershift-constructs:azure:ClusterZones$azure-native:privatedns:VirtualNetworkLink::example-private-link
deleteBeforeReplace: true
inputs:
  location: global
  privateZoneName: example.guests.example.com
  registrationEnabled: false
  resourceGroupName: example-guest7e69f011
  virtualNetwork:
    id: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/virtualNetworks/example-vnet2219f42d
provider: guest
---
$urn: hypershift-constructs:azure:ClusterZones::example
---
$urn: hypershift-constructs:azure:GuestNetwork$azure-native:network:NatGateway::example-nat
inputs:
  location: eastus2
  publicIpAddresses:
    - id: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/publicIPAddresses/example-egressc3994e40
  resourceGroupName: example-guest7e69f011
  sku:
    name: Standard
provider: guest
---
$urn: hypershift-constructs:azure:GuestNetwork$azure-native:network:NetworkSecurityGroup::example-nsg
ignoreChanges:
  - securityRules
inputs:
  location: eastus2
  resourceGroupName: example-guest7e69f011
provider: guest
---
$urn: hypershift-constructs:azure:GuestNetwork$azure-native:network:PublicIPAddress::example-egress
inputs:
  location: eastus2
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  resourceGroupName: example-guest7e69f011
  sku:
    name: Standard
provider: guest
---
$urn: hypershift-constructs:azure:GuestNetwork$azure-native:network:Subnet::example-swift
inputs:
  addressPrefix: 10.0.128.0/29
  delegations:
    - name: swift
      serviceName: Microsoft.RedHatOpenShift/hcpOpenShiftClusters
  privateEndpointNetworkPolicies: Disabled
  privateLinkServiceNetworkPolicies: Enabled
  resourceGroupName: example-guest7e69f011
  virtualNetworkName: example-vnet2219f42d
provider: guest
---
$urn: hypershift-constructs:azure:GuestNetwork$azure-native:network:Subnet::example-workers
inputs:
  addressPrefix: 10.0.0.0/17
  natGateway:
    id: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/natGateways/example-nat35153e99
  networkSecurityGroup:
    id: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/networkSecurityGroups/example-nsg3034bcd5
  privateEndpointNetworkPolicies: Disabled
  privateLinkServiceNetworkPolicies: Enabled
  resourceGroupName: example-guest7e69f011
  virtualNetworkName: example-vnet2219f42d
provider: guest
---
$urn: hypershift-constructs:azure:GuestNetwork$azure-native:network:VirtualNetwork::example-vnet
inputs:
  addressSpace:
    addressPrefixes:
      - 10.0.0.0/16
  enableDdosProtection: false
  enableVmProtection: false
  location: eastus2
  resourceGroupName: example-guest7e69f011
provider: guest
---
$urn: hypershift-constructs:azure:GuestNetwork$azure-native:resources:ResourceGroup::example-guest
inputs:
  location: eastus2
provider: guest
---
$urn: hypershift-constructs:azure:GuestNetwork::example
---
$urn: hypershift-constructs:azure:HostedClusterStack$azure-native:dns:RecordSet::example-api-my-cluster.aks-e2e.hypershift.azure.example.com
deleteBeforeReplace: true
inputs:
  aRecords:
    - ipv4Address: 203.0.105.136
  recordType: A
  relativeRecordSetName: api-my-cluster.aks-e2e.hypershift.azure
  resourceGroupName: dns
  ttl: 60
  zoneName: example.com
provider: dns
---
$urn: hypershift-constructs:azure:HostedClusterStack$azure-native:dns:RecordSet::example-oauth-my-cluster.aks-e2e.hypershift.azure.example.com
deleteBeforeReplace: true
inputs:
  aRecords:
    - ipv4Address: 203.0.105.136
  recordType: A
  relativeRecordSetName: oauth-my-cluster.aks-e2e.hypershift.azure
  resourceGroupName: dns
  ttl: 60
  zoneName: example.com
provider: dns
---
$urn: hypershift-constructs:azure:HostedClusterStack$azure-native:privatedns:PrivateRecordSet::example-local-api
deleteBeforeReplace: true
inputs:
  aRecords:
    - ipv4Address: 10.0.128.4
    - ipv4Address: 10.0.128.5
    - ipv4Address: 10.0.128.6
  privateZoneName: example.hypershift.local
  recordType: A
  relativeRecordSetName: api
  resourceGroupName: example-guest7e69f011
  ttl: 60
provider: guest
---
$urn: hypershift-constructs:azure:HostedClusterStack$azure-native:privatedns:PrivateRecordSet::example-local-apps
deleteBeforeReplace: true
inputs:
  aRecords:
    - ipv4Address: 10.0.128.4
    - ipv4Address: 10.0.128.5
    - ipv4Address: 10.0.128.6
  privateZoneName: example.hypershift.local
  recordType: A
  relativeRecordSetName: '*.apps'
  resourceGroupName: example-guest7e69f011
  ttl: 60
provider: guest
---
$urn: hypershift-constructs:azure:HostedClusterStack$azure-native:privatedns:PrivateZone::example-local
deleteBeforeReplace: true
deletedWith: urn:pulumi:stack::project::hypershift-constructs:azure:GuestNetwork$azure-native:resources:ResourceGroup::example-guest
inputs:
  location: global
  privateZoneName: example.hypershift.local
  resourceGroupName: example-guest7e69f011
  tags: {}
provider: guest
---
$urn: hypershift-constructs:azure:HostedClusterStack$azure-native:privatedns:VirtualNetworkLink::example-local-link
deleteBeforeReplace: true
inputs:
  location: global
  privateZoneName: example.hypershift.local
  registrationEnabled: false
  resourceGroupName: example-guest7e69f011
  tags: {}
  virtualNetwork:
    id: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/virtualNetworks/example-vnet2219f42d
provider: guest
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:apps/v1:Deployment::example/clusters-example/router
inputs:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      hypershift-constructs.dev/served-endpoints: w_EdbR.liWkHH
      pulumi.com/skipAwait: 'true'
    labels:
      app: private-router
    name: router
    namespace: clusters-example
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: private-router
    strategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
    template:
      metadata:
        annotations:
          hypershift-constructs.dev/config-hash: ab3ab4feeaeba612
        labels:
          app: private-router
          kubernetes.azure.com/pod-network-instance: example
      spec:
        automountServiceAccountToken: false
        containers:
          - command:
              - haproxy
              - '-db'
              - '-f'
              - /usr/local/etc/haproxy/haproxy.cfg
            env:
              - name: POD_IP
                valueFrom:
                  fieldRef:
                    fieldPath: status.podIP
              - name: POD_IPS
                valueFrom:
                  fieldRef:
                    fieldPath: status.podIPs
            image: docker.io/library/haproxy:3.2-alpine
            lifecycle:
              preStop:
                exec:
                  command:
                    - sleep
                    - '5'
            livenessProbe:
              httpGet:
                path: /haproxy_ready
                port: 9444
              initialDelaySeconds: 30
              timeoutSeconds: 5
            name: haproxy
            ports:
              - containerPort: 443
                name: private
            readinessProbe:
              httpGet:
                path: /haproxy_ready
                port: 9444
              periodSeconds: 5
              timeoutSeconds: 3
            resources:
              requests:
                cpu: 50m
                memory: 40Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                  - ALL
              readOnlyRootFilesystem: true
            volumeMounts:
              - mountPath: /usr/local/etc/haproxy
                name: config
                readOnly: true
        enableServiceLinks: false
        securityContext:
          runAsGroup: 99
          runAsNonRoot: true
          runAsUser: 99
          seccompProfile:
            type: RuntimeDefault
          sysctls:
            - name: net.ipv4.ip_unprivileged_port_start
              value: '443'
        topologySpreadConstraints:
          - labelSelector:
              matchLabels:
                app: private-router
            matchLabelKeys:
              - pod-template-hash
            maxSkew: 1
            nodeTaintsPolicy: Honor
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: DoNotSchedule
          - labelSelector:
              matchLabels:
                app: private-router
            matchLabelKeys:
              - pod-template-hash
            maxSkew: 1
            nodeTaintsPolicy: Honor
            topologyKey: topology.kubernetes.io/zone
            whenUnsatisfiable: DoNotSchedule
        volumes:
          - configMap:
              name: router
            name: config
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:ConfigMap::example/clusters-example/router
inputs:
  apiVersion: v1
  data:
    haproxy.cfg: |
      global
        fd-hard-limit 41000
        log stdout format raw local0 notice
        nbthread 2

      defaults
        mode tcp
        log global
        retries 3
        timeout connect 10s
        timeout queue 1m
        timeout client 24h
        timeout server 24h
        timeout tunnel 24h
        timeout client-fin 30s
        timeout server-fin 30s
        option clitcpka
        clitcpka-idle 60s
        clitcpka-intvl 30s
        clitcpka-cnt 4

      frontend health
        bind :9444
        .if strneq("\"$POD_IP\"","\"$POD_IPS\"")
        bind :::9444 v6only
        .elif defined(POD_IP)
        bind "${POD_IP}:9444"
        .endif
        mode http
        timeout http-request 30s
        monitor-uri /haproxy_ready

      resolvers cluster
        parse-resolv-conf
        hold timeout 24h
        hold refused 24h
        hold other 24h

      frontend private
        bind :443
        .if strneq("\"$POD_IP\"","\"$POD_IPS\"")
        bind :::443 v6only
        .elif defined(POD_IP)
        bind "${POD_IP}:443"
        .endif
        tcp-request inspect-delay 5s
        tcp-request content reject unless { req.ssl_hello_type 1 }
        tcp-request content set-var(txn.host) req.ssl_sni,lower
        use_backend kube-apiserver_6443 if { var(txn.host) -m str api.example.hypershift.local }
        use_backend oauth-openshift_6443 if { var(txn.host) -m str oauth.apps.example.hypershift.local }
        use_backend konnectivity-server_8091 if { var(txn.host) -m str konnectivity-server.apps.example.hypershift.local }
        use_backend ignition-server_443 if { var(txn.host) -m str ignition-server.apps.example.hypershift.local }

      backend kube-apiserver_6443
        server service kube-apiserver.clusters-example.svc.cluster.local:6443 resolvers cluster resolve-prefer ipv4 init-addr libc,none

      backend oauth-openshift_6443
        server service oauth-openshift.clusters-example.svc.cluster.local:6443 resolvers cluster resolve-prefer ipv4 init-addr libc,none

      backend konnectivity-server_8091
        server service konnectivity-server.clusters-example.svc.cluster.local:8091 resolvers cluster resolve-prefer ipv4 init-addr libc,none

      backend ignition-server_443
        server service ignition-server.clusters-example.svc.cluster.local:443 resolvers cluster resolve-prefer ipv4 init-addr libc,none
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      hypershift-constructs.dev/served-endpoints: w_EdbR.liWkHH
    labels:
      app: private-router
    name: router
    namespace: clusters-example
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Namespace::example/clusters-example
inputs:
  apiVersion: v1
  kind: Namespace
  metadata:
    annotations:
      hypershift-constructs.dev/declared-edge: NetworkPolicy/same-namespace,NetworkPolicy/monitoring,NetworkPolicy/kube-apiserver,NetworkPolicy/oauth-openshift,Service/kube-apiserver,Service/oauth-openshift,Service/konnectivity-server,Service/ignition-server,ConfigMap/router,Deployment/router,PodDisruptionBudget/router,Service/private-router,NetworkPolicy/router,SharedIngressMember/example
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      hypershift-constructs.dev/served-endpoints: w_EdbR.liWkHH
    labels:
      hypershift-constructs.dev/cluster-name: example
      hypershift-constructs.dev/cluster-namespace: clusters
      pod-security.kubernetes.io/enforce: restricted
      pod-security.kubernetes.io/warn: restricted
    name: clusters-example
protect: true
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Secret::example/clusters/example-signing-key
inputs:
  apiVersion: v1
  kind: Secret
  metadata:
    name: example-signing-key
    namespace: clusters
  stringData:
    key: (private key)
  type: Opaque
protect: true
provider: kubernetes
secretPaths:
  - stringData
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Secret::example/clusters/example/kubeconfig
provider: kubernetes
read: true
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Service::example-management-api
provider: kubernetes
read: true
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Service::example/clusters-example/ignition-server
inputs:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      pulumi.com/skipAwait: 'true'
    labels:
      app: ignition-server
    name: ignition-server
    namespace: clusters-example
  spec:
    ports:
      - name: https
        port: 443
        protocol: TCP
        targetPort: 9090
    selector:
      app: ignition-server
    type: ClusterIP
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Service::example/clusters-example/konnectivity-server
inputs:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      pulumi.com/skipAwait: 'true'
    labels:
      app: kube-apiserver
    name: konnectivity-server
    namespace: clusters-example
  spec:
    ports:
      - name: https
        port: 8091
        protocol: TCP
        targetPort: 8091
    selector:
      app: kube-apiserver
    type: ClusterIP
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Service::example/clusters-example/kube-apiserver
inputs:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      hypershift-constructs.dev/served-endpoints: w_EdbR.liWkHH
      pulumi.com/skipAwait: 'true'
    labels:
      app: kube-apiserver
    name: kube-apiserver
    namespace: clusters-example
  spec:
    ports:
      - name: https
        port: 6443
        protocol: TCP
        targetPort: 6443
    selector:
      app: kube-apiserver
    type: ClusterIP
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Service::example/clusters-example/oauth-openshift
inputs:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      pulumi.com/skipAwait: 'true'
    labels:
      app: oauth-openshift
    name: oauth-openshift
    namespace: clusters-example
  spec:
    ports:
      - name: https
        port: 6443
        protocol: TCP
        targetPort: 6443
    selector:
      app: oauth-openshift
    type: ClusterIP
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:core/v1:Service::example/clusters-example/private-router
inputs:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      pulumi.com/skipAwait: 'true'
    labels:
      app: private-router
    name: private-router
    namespace: clusters-example
  spec:
    ports:
      - name: https
        port: 443
        protocol: TCP
        targetPort: 443
    selector:
      app: private-router
    type: ClusterIP
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:hypershift-constructs.dev/v1beta1:HostedCluster::example/clusters/example
inputs:
  apiVersion: hypershift-constructs.dev/v1beta1
  kind: HostedCluster
  metadata:
    annotations:
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      pulumi.com/deletionPropagationPolicy: background
      pulumi.com/timeoutSeconds: '1800'
      pulumi.com/waitFor: condition=Ready
    name: example
    namespace: clusters
  spec:
    controllerAvailabilityPolicy: HighlyAvailable
    dns:
      baseDomain: guests.example.com
      privateZoneID: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/privateDnsZones/example.guests.example.com
    infraID: example
    issuerURL: https://exampleod0afa6f36e348b5d.blob.core.windows.net/oidc
    networking:
      clusterNetwork:
        - cidr: 10.132.0.0/14
      machineNetwork:
        - cidr: 10.0.0.0/16
      serviceNetwork:
        - cidr: 172.31.0.0/16
    platform:
      azure:
        azureAuthenticationConfig:
          azureAuthenticationConfigType: ManagedIdentities
        location: eastus2
        private:
          swift:
            podNetworkInstance: example
          type: Swift
        resourceGroup: example-guest7e69f011
        securityGroupID: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/networkSecurityGroups/example-nsg3034bcd5
        subnetID: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/virtualNetworks/example-vnet2219f42d/subnets/example-workersbd653b97
        subscriptionID: c1b8e400-f20e-4aed-893c-2ed7d94b72ec
        topology: PublicAndPrivate
        vnetID: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/virtualNetworks/example-vnet2219f42d
      type: Azure
    publishing:
      addresses:
        sharedIngress: 203.0.105.136
      dnsOwner: Pulumi
      edge: Constructs
    serviceAccountSigningKey:
      name: example-signing-key
    services:
      - service: APIServer
        servicePublishingStrategy:
          route:
            hostname: api-my-cluster.aks-e2e.hypershift.azure.example.com
          type: Route
      - service: OAuthServer
        servicePublishingStrategy:
          route:
            hostname: oauth-my-cluster.aks-e2e.hypershift.azure.example.com
          type: Route
      - service: Konnectivity
        servicePublishingStrategy:
          type: Route
      - service: Ignition
        servicePublishingStrategy:
          type: Route
protect: true
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:hypershift-constructs.dev/v1beta1:SharedIngressMember::example/clusters-example/example
inputs:
  apiVersion: hypershift-constructs.dev/v1beta1
  kind: SharedIngressMember
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      hypershift-constructs.dev/served-endpoints: w_EdbR.liWkHH
    name: example
    namespace: clusters-example
  spec:
    hosts:
      - hostname: api-my-cluster.aks-e2e.hypershift.azure.example.com
        port: 6443
        serviceName: kube-apiserver
      - hostname: oauth-my-cluster.aks-e2e.hypershift.azure.example.com
        port: 6443
        serviceName: oauth-openshift
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:multitenancy.acn.azure.com/v1alpha1:PodNetwork::example/clusters-example
inputs:
  apiVersion: multitenancy.acn.azure.com/v1alpha1
  kind: PodNetwork
  metadata:
    name: clusters-example
  spec:
    deviceType: acn.azure.com/vnet-nic
    networkID: cdf99cab-ef32-40f7-814c-8a413e8337a2
    subnetGUID: a9948db6-fe61-49fd-8e54-5521687ba3a3
    subnetResourceID: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/virtualNetworks/example-vnet2219f42d/subnets/example-swift7627db00
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:multitenancy.acn.azure.com/v1alpha1:PodNetworkInstance::example/clusters-example/example
inputs:
  apiVersion: multitenancy.acn.azure.com/v1alpha1
  kind: PodNetworkInstance
  metadata:
    name: example
    namespace: clusters-example
  spec:
    podNetworkConfigs:
      - podIPReservationSize: 3
        podNetwork: clusters-example
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:networking.k8s.io/v1:NetworkPolicy::example/clusters-example/kube-apiserver
inputs:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      hypershift-constructs.dev/served-endpoints: w_EdbR.liWkHH
    name: kube-apiserver
    namespace: clusters-example
  spec:
    ingress:
      - from:
          - namespaceSelector:
              matchLabels:
                kubernetes.io/metadata.name: hypershift-sharedingress
            podSelector:
              matchLabels:
                app: shared-ingress
        ports:
          - port: 6443
            protocol: TCP
    podSelector:
      matchLabels:
        app: kube-apiserver
    policyTypes:
      - Ingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:networking.k8s.io/v1:NetworkPolicy::example/clusters-example/monitoring
inputs:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
    name: monitoring
    namespace: clusters-example
  spec:
    ingress:
      - from:
          - namespaceSelector:
              matchLabels:
                network.openshift.io/policy-group: monitoring
          - namespaceSelector:
              matchLabels:
                kubernetes.io/metadata.name: monitoring
        ports:
          - port: metrics
            protocol: TCP
    podSelector: {}
    policyTypes:
      - Ingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:networking.k8s.io/v1:NetworkPolicy::example/clusters-example/oauth-openshift
inputs:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
    name: oauth-openshift
    namespace: clusters-example
  spec:
    ingress:
      - from:
          - namespaceSelector:
              matchLabels:
                kubernetes.io/metadata.name: hypershift-sharedingress
            podSelector:
              matchLabels:
                app: shared-ingress
        ports:
          - port: 6443
            protocol: TCP
    podSelector:
      matchLabels:
        app: oauth-openshift
    policyTypes:
      - Ingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:networking.k8s.io/v1:NetworkPolicy::example/clusters-example/router
inputs:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
      hypershift-constructs.dev/served-endpoints: w_EdbR.liWkHH
    name: router
    namespace: clusters-example
  spec:
    ingress: []
    podSelector:
      matchLabels:
        app: private-router
    policyTypes:
      - Ingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:networking.k8s.io/v1:NetworkPolicy::example/clusters-example/same-namespace
inputs:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
    name: same-namespace
    namespace: clusters-example
  spec:
    ingress:
      - from:
          - podSelector: {}
    podSelector: {}
    policyTypes:
      - Ingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack$kubernetes:policy/v1:PodDisruptionBudget::example/clusters-example/router
inputs:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      argocd.argoproj.io/sync-options: PruneLast=true
      hypershift-constructs.dev/fixed-settings: 0Lytzo.0-347D._ryLiM.hjJ47D.ulMaeU.3mUEpj.1Bt47D.Eal47D.dxB47D.s8a47D.hjY47D.Q4Frcd.tYtrcd.qXIrcd.rhwrcd
    labels:
      app: private-router
    name: router
    namespace: clusters-example
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app: private-router
    unhealthyPodEvictionPolicy: AlwaysAllow
provider: kubernetes
---
$urn: hypershift-constructs:azure:HostedClusterStack::example
---
$urn: hypershift-constructs:azure:ManagementCluster$azure-native:network:PublicIPAddress::management-ingress
inputs:
  location: eastus2
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  resourceGroupName: nodes
  sku:
    name: Standard
provider: management
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:admissionregistration.k8s.io/v1:ValidatingAdmissionPolicy::management/hypershift-constructs-protect-hostedclusters
inputs:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: hypershift-constructs-protect-hostedclusters
  spec:
    matchConstraints:
      resourceRules:
        - apiGroups:
            - hypershift-constructs.dev
          apiVersions:
            - '*'
          operations:
            - DELETE
          resources:
            - hostedclusters
    validations:
      - expression: oldObject.kind != 'HostedCluster' || !oldObject.spec.?deletionProtection.orValue(true)
        message: 'this cluster is protected from deletion: set the HostedCluster''s spec.deletionProtection to false first'
        reason: Forbidden
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:admissionregistration.k8s.io/v1:ValidatingAdmissionPolicy::management/hypershift-constructs-protect-namespaces
inputs:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: hypershift-constructs-protect-namespaces
  spec:
    matchConstraints:
      objectSelector:
        matchLabels:
          hypershift-constructs.dev/deletion-protection: 'true'
      resourceRules:
        - apiGroups:
            - ''
          apiVersions:
            - '*'
          operations:
            - DELETE
          resources:
            - namespaces
    validations:
      - expression: oldObject.kind != 'Namespace'
        message: 'this namespace holds a protected cluster''s data: set the HostedCluster''s spec.deletionProtection to false first'
        reason: Forbidden
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:admissionregistration.k8s.io/v1:ValidatingAdmissionPolicyBinding::management/hypershift-constructs-protect-hostedclusters
inputs:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: hypershift-constructs-protect-hostedclusters
  spec:
    policyName: hypershift-constructs-protect-hostedclusters
    validationActions:
      - Deny
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:admissionregistration.k8s.io/v1:ValidatingAdmissionPolicyBinding::management/hypershift-constructs-protect-namespaces
inputs:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: hypershift-constructs-protect-namespaces
  spec:
    policyName: hypershift-constructs-protect-namespaces
    validationActions:
      - Deny
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition::management/hostedclusters.hypershift-constructs.dev
inputs:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      pulumi.com/waitFor: condition=Established
    name: hostedclusters.hypershift-constructs.dev
  spec:
    group: hypershift-constructs.dev
    names:
      categories:
        - hsc
      kind: HostedCluster
      listKind: HostedClusterList
      plural: hostedclusters
      singular: hostedcluster
    scope: Namespaced
    versions:
      - additionalPrinterColumns:
          - jsonPath: .status.conditions[?(@.type=="Ready")].status
            name: Ready
            type: string
          - jsonPath: .status.conditions[?(@.type=="ValidConfiguration")].status
            name: Valid
            type: string
          - jsonPath: .status.version.history[?(@.state=="Completed")].version
            name: Version
            type: string
          - jsonPath: .spec.platform.type
            name: Platform
            type: string
          - jsonPath: .status.conditions[?(@.type=="Available")].status
            name: Available
            type: string
          - jsonPath: .status.conditions[?(@.type=="Progressing")].status
            name: Progressing
            type: string
          - jsonPath: .status.conditions[?(@.type=="Degraded")].status
            name: Degraded
            type: string
          - jsonPath: .status.controlPlaneEndpoint.host
            name: Endpoint
            priority: 1
            type: string
          - jsonPath: .status.conditions[?(@.type=="Progressing")].message
            name: Message
            priority: 1
            type: string
          - jsonPath: .metadata.creationTimestamp
            name: Age
            type: date
        name: v1beta1
        served: true
        storage: true
        subresources:
          status: {}
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition::management/hostedcontrolplanes.hypershift-constructs.dev
inputs:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      pulumi.com/waitFor: condition=Established
    name: hostedcontrolplanes.hypershift-constructs.dev
  spec:
    group: hypershift-constructs.dev
    names:
      categories:
        - hsc
      kind: HostedControlPlane
      listKind: HostedControlPlaneList
      plural: hostedcontrolplanes
      singular: hostedcontrolplane
    scope: Namespaced
    versions:
      - additionalPrinterColumns:
          - jsonPath: .status.version.history[?(@.state=="Completed")].version
            name: Version
            type: string
          - jsonPath: .spec.platform.type
            name: Platform
            type: string
          - jsonPath: .status.conditions[?(@.type=="Available")].status
            name: Available
            type: string
          - jsonPath: .status.conditions[?(@.type=="Progressing")].status
            name: Progressing
            type: string
          - jsonPath: .status.conditions[?(@.type=="Degraded")].status
            name: Degraded
            type: string
          - jsonPath: .status.controlPlaneEndpoint.host
            name: Endpoint
            priority: 1
            type: string
          - jsonPath: .status.conditions[?(@.type=="Progressing")].message
            name: Message
            priority: 1
            type: string
          - jsonPath: .metadata.creationTimestamp
            name: Age
            type: date
        name: v1beta1
        served: true
        storage: true
        subresources:
          status: {}
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition::management/nodepools.hypershift-constructs.dev
inputs:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      pulumi.com/waitFor: condition=Established
    name: nodepools.hypershift-constructs.dev
  spec:
    group: hypershift-constructs.dev
    names:
      categories:
        - hsc
      kind: NodePool
      listKind: NodePoolList
      plural: nodepools
      singular: nodepool
    scope: Namespaced
    versions:
      - additionalPrinterColumns:
          - jsonPath: .spec.clusterName
            name: Cluster
            type: string
          - jsonPath: .spec.replicas
            name: Desired
            type: integer
          - jsonPath: .status.replicas
            name: Nodes
            type: integer
          - jsonPath: .status.version
            name: Version
            type: string
          - jsonPath: .status.conditions[?(@.type=="Ready")].status
            name: Ready
            type: string
          - jsonPath: .status.conditions[?(@.type=="Ready")].message
            name: Message
            priority: 1
            type: string
          - jsonPath: .metadata.creationTimestamp
            name: Age
            type: date
        name: v1beta1
        served: true
        storage: true
        subresources:
          status: {}
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition::management/sharedingressmembers.hypershift-constructs.dev
inputs:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      pulumi.com/waitFor: condition=Established
    name: sharedingressmembers.hypershift-constructs.dev
  spec:
    group: hypershift-constructs.dev
    names:
      categories:
        - hsc
      kind: SharedIngressMember
      listKind: SharedIngressMemberList
      plural: sharedingressmembers
      singular: sharedingressmember
    scope: Namespaced
    versions:
      - additionalPrinterColumns:
          - jsonPath: .status.conditions[?(@.type=="Admitted")].status
            name: Admitted
            type: string
          - jsonPath: .status.conditions[?(@.type=="Admitted")].message
            name: Message
            type: string
          - jsonPath: .metadata.creationTimestamp
            name: Age
            type: date
        name: v1beta1
        served: true
        storage: true
        subresources:
          status: {}
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:apps/v1:Deployment::management/hypershift-constructs/hypershift-operator
inputs:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    labels:
      app: hypershift-operator
    name: hypershift-operator
    namespace: hypershift-constructs
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: hypershift-operator
    template:
      metadata:
        labels:
          app: hypershift-operator
      spec:
        containers:
          - command:
              - node
              - '--max-semi-space-size=4'
              - '--heap-growing-percent=30'
              - /app/hypershift-operator.mjs
            env:
              - name: POD_NAMESPACE
                value: hypershift-constructs
              - name: OPERATOR_IMAGE
                value: registry.example.com/hypershift-constructs:0.1.0
              - name: POD_IP
                valueFrom:
                  fieldRef:
                    fieldPath: status.podIP
            image: registry.example.com/hypershift-constructs:0.1.0
            imagePullPolicy: IfNotPresent
            livenessProbe:
              failureThreshold: 6
              httpGet:
                path: /healthz
                port: 8081
              timeoutSeconds: 10
            name: hypershift-operator
            ports:
              - containerPort: 8081
                name: metrics
            readinessProbe:
              httpGet:
                path: /readyz
                port: 8081
              timeoutSeconds: 5
            resources:
              requests:
                cpu: 50m
                memory: 128Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                  - ALL
              readOnlyRootFilesystem: true
            startupProbe:
              failureThreshold: 300
              httpGet:
                path: /readyz
                port: 8081
              periodSeconds: 1
            terminationMessagePolicy: FallbackToLogsOnError
        enableServiceLinks: false
        securityContext:
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
          seccompProfile:
            type: RuntimeDefault
        serviceAccountName: hypershift-operator
        topologySpreadConstraints:
          - labelSelector:
              matchLabels:
                app: hypershift-operator
            maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: ScheduleAnyway
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:apps/v1:Deployment::management/hypershift-sharedingress/shared-ingress
inputs:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    labels:
      app: shared-ingress
    name: shared-ingress
    namespace: hypershift-sharedingress
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: shared-ingress
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
    template:
      metadata:
        annotations:
          hypershift-constructs.dev/config-hash: 6090047f8679eec4
        labels:
          app: shared-ingress
      spec:
        automountServiceAccountToken: false
        containers:
          - command:
              - haproxy
              - '-db'
              - '-f'
              - /usr/local/etc/haproxy/haproxy.cfg
            env:
              - name: POD_IP
                valueFrom:
                  fieldRef:
                    fieldPath: status.podIP
              - name: POD_IPS
                valueFrom:
                  fieldRef:
                    fieldPath: status.podIPs
            image: docker.io/library/haproxy:3.2-alpine
            lifecycle:
              preStop:
                exec:
                  command:
                    - sleep
                    - '5'
            livenessProbe:
              httpGet:
                path: /haproxy_ready
                port: 9444
              initialDelaySeconds: 30
              timeoutSeconds: 5
            name: haproxy
            ports:
              - containerPort: 8443
                name: public
            readinessProbe:
              httpGet:
                path: /haproxy_ready
                port: 9444
              periodSeconds: 5
              timeoutSeconds: 3
            resources:
              requests:
                cpu: 50m
                memory: 40Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                  - ALL
              readOnlyRootFilesystem: true
            volumeMounts:
              - mountPath: /usr/local/etc/haproxy
                name: config
                readOnly: true
              - mountPath: /var/lib/shared-ingress
                name: maps
          - command:
              - node
              - '--max-semi-space-size=2'
              - /app/shared-ingress.mjs
            env:
              - name: FIXED_MAPS
                value: /etc/shared-ingress
            image: registry.example.com/hypershift-constructs:0.1.0
            imagePullPolicy: IfNotPresent
            livenessProbe:
              failureThreshold: 6
              httpGet:
                path: /healthz
                port: 8081
              initialDelaySeconds: 30
              timeoutSeconds: 10
            name: maps
            ports:
              - containerPort: 8081
                name: sidecar-metrics
            resources:
              requests:
                cpu: 10m
                memory: 64Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                  - ALL
              readOnlyRootFilesystem: true
            volumeMounts:
              - mountPath: /var/lib/shared-ingress
                name: maps
              - mountPath: /etc/shared-ingress
                name: config
                readOnly: true
              - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
                name: token
                readOnly: true
        enableServiceLinks: false
        initContainers:
          - args:
              - '--once'
            command:
              - node
              - '--max-semi-space-size=2'
              - /app/shared-ingress.mjs
            env:
              - name: FIXED_MAPS
                value: /etc/shared-ingress
            image: registry.example.com/hypershift-constructs:0.1.0
            imagePullPolicy: IfNotPresent
            name: initial-maps
            resources:
              requests:
                cpu: 10m
                memory: 64Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                  - ALL
              readOnlyRootFilesystem: true
            volumeMounts:
              - mountPath: /var/lib/shared-ingress
                name: maps
              - mountPath: /etc/shared-ingress
                name: config
                readOnly: true
              - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
                name: token
                readOnly: true
        securityContext:
          fsGroup: 99
          runAsGroup: 99
          runAsNonRoot: true
          runAsUser: 99
          seccompProfile:
            type: RuntimeDefault
        serviceAccountName: shared-ingress
        topologySpreadConstraints:
          - labelSelector:
              matchLabels:
                app: shared-ingress
            matchLabelKeys:
              - pod-template-hash
            maxSkew: 1
            nodeTaintsPolicy: Honor
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: DoNotSchedule
          - labelSelector:
              matchLabels:
                app: shared-ingress
            matchLabelKeys:
              - pod-template-hash
            maxSkew: 1
            nodeTaintsPolicy: Honor
            topologyKey: topology.kubernetes.io/zone
            whenUnsatisfiable: ScheduleAnyway
        volumes:
          - configMap:
              name: shared-ingress
            name: config
          - emptyDir: {}
            name: maps
          - name: token
            projected:
              sources:
                - serviceAccountToken:
                    path: token
                - configMap:
                    items:
                      - key: ca.crt
                        path: ca.crt
                    name: kube-root-ca.crt
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:core/v1:ConfigMap::management/hypershift-sharedingress/shared-ingress
inputs:
  apiVersion: v1
  data:
    allowed.map: ''
    backends.map: ''
    haproxy.cfg: |
      global
        fd-hard-limit 41000
        log stdout format raw local0 notice
        stats socket /var/lib/shared-ingress/runtime.sock mode 600 level admin

      defaults
        mode tcp
        log global
        retries 3
        timeout connect 10s
        timeout queue 1m
        timeout client 24h
        timeout server 24h
        timeout tunnel 24h
        timeout client-fin 30s
        timeout server-fin 30s
        option clitcpka
        clitcpka-idle 60s
        clitcpka-intvl 30s
        clitcpka-cnt 4

      frontend health
        bind :9444
        .if strneq("\"$POD_IP\"","\"$POD_IPS\"")
        bind :::9444 v6only
        .elif defined(POD_IP)
        bind "${POD_IP}:9444"
        .endif
        mode http
        timeout http-request 30s
        monitor-uri /haproxy_ready

      frontend public
        bind :8443
        .if strneq("\"$POD_IP\"","\"$POD_IPS\"")
        bind :::8443 v6only
        .elif defined(POD_IP)
        bind "${POD_IP}:8443"
        .endif
        no log
        log stdout format raw local0 info
        option dontlognull
        option logasap
        log-format '{"time":"%t","client":"%ci","serverName":"%[var(txn.host),json(ascii)]","backend":"%b","state":"%ts"}'
        tcp-request inspect-delay 5s
        tcp-request content reject unless { req.ssl_hello_type 1 }
        tcp-request content set-var(txn.host) req.ssl_sni,lower
        tcp-request content set-var(txn.target) var(txn.host),map_str(/var/lib/shared-ingress/backends.map)
        tcp-request content reject unless { var(txn.target) -m found }
        tcp-request content set-var(txn.client) src,ipmask(32,128),hex
        tcp-request content set-var(txn.digits) var(txn.client),length
        tcp-request content reject unless { var(txn.host),concat(/,txn.digits,/),concat(,txn.client),map_beg(/var/lib/shared-ingress/allowed.map) -m found }
        tcp-request content set-dst var(txn.target),field(1,|)
        tcp-request content set-dst-port var(txn.target),field(2,|)
        use_backend proxied_member if { var(txn.target) -m end |proxied }
        default_backend member

      backend member
        server target 0.0.0.0:0

      backend proxied_member
        server target 0.0.0.0:0 send-proxy
  kind: ConfigMap
  metadata:
    labels:
      app: shared-ingress
    name: shared-ingress
    namespace: hypershift-sharedingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:core/v1:Namespace::management/clusters
inputs:
  apiVersion: v1
  kind: Namespace
  metadata:
    name: clusters
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:core/v1:Namespace::management/hypershift-constructs
inputs:
  apiVersion: v1
  kind: Namespace
  metadata:
    labels:
      pod-security.kubernetes.io/enforce: restricted
      pod-security.kubernetes.io/warn: restricted
    name: hypershift-constructs
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:core/v1:Namespace::management/hypershift-sharedingress
inputs:
  apiVersion: v1
  kind: Namespace
  metadata:
    labels:
      pod-security.kubernetes.io/enforce: restricted
      pod-security.kubernetes.io/warn: restricted
    name: hypershift-sharedingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:core/v1:Service::management/hypershift-sharedingress/shared-ingress
inputs:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      pulumi.com/waitFor: jsonpath={.status.loadBalancer.ingress[0]}
    labels:
      app: shared-ingress
    name: shared-ingress
    namespace: hypershift-sharedingress
  spec:
    externalTrafficPolicy: Local
    loadBalancerIP: 203.0.105.136
    ports:
      - name: https
        port: 443
        protocol: TCP
        targetPort: 8443
    selector:
      app: shared-ingress
    type: LoadBalancer
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:core/v1:ServiceAccount::management/hypershift-constructs/hypershift-operator
inputs:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: hypershift-operator
    namespace: hypershift-constructs
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:core/v1:ServiceAccount::management/hypershift-constructs/waker
inputs:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: waker
    namespace: hypershift-constructs
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:core/v1:ServiceAccount::management/hypershift-sharedingress/shared-ingress
inputs:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: shared-ingress
    namespace: hypershift-sharedingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:networking.k8s.io/v1:NetworkPolicy::management/hypershift-constructs/hypershift-operator
inputs:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: hypershift-operator
    namespace: hypershift-constructs
  spec:
    ingress:
      - from:
          - namespaceSelector:
              matchLabels:
                network.openshift.io/policy-group: monitoring
          - namespaceSelector:
              matchLabels:
                kubernetes.io/metadata.name: monitoring
        ports:
          - port: metrics
            protocol: TCP
      - from:
          - podSelector:
              matchLabels:
                app: network-probe
        ports:
          - port: 8082
            protocol: TCP
      - from:
          - podSelector:
              matchLabels:
                app: network-probe
        ports:
          - port: 8083
            protocol: TCP
    podSelector:
      matchLabels:
        app: hypershift-operator
    policyTypes:
      - Ingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:networking.k8s.io/v1:NetworkPolicy::management/hypershift-constructs/network-probe
inputs:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: network-probe
    namespace: hypershift-constructs
  spec:
    egress:
      - ports:
          - port: 8082
            protocol: TCP
          - port: 8084
            protocol: TCP
        to:
          - podSelector:
              matchLabels:
                app: hypershift-operator
    podSelector:
      matchLabels:
        app: network-probe
    policyTypes:
      - Egress
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:networking.k8s.io/v1:NetworkPolicy::management/hypershift-sharedingress/shared-ingress
inputs:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: shared-ingress
    namespace: hypershift-sharedingress
  spec:
    ingress:
      - ports:
          - port: 8443
            protocol: TCP
    podSelector:
      matchLabels:
        app: shared-ingress
    policyTypes:
      - Ingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:policy/v1:PodDisruptionBudget::management/hypershift-sharedingress/shared-ingress
inputs:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    labels:
      app: shared-ingress
    name: shared-ingress
    namespace: hypershift-sharedingress
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app: shared-ingress
    unhealthyPodEvictionPolicy: AlwaysAllow
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-capi-provider
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-capi-provider
  rules:
    - apiGroups:
        - coordination.k8s.io
      resources:
        - leases
      verbs:
        - get
        - create
        - update
    - apiGroups:
        - ''
      resources:
        - events
      verbs:
        - create
        - patch
    - apiGroups:
        - events.k8s.io
      resources:
        - events
      verbs:
        - create
        - patch
    - apiGroups:
        - infrastructure.cluster.x-k8s.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
    - apiGroups:
        - capi-provider.agent-install.openshift.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
    - apiGroups:
        - cluster.x-k8s.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - externalcontrolplanes
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - ''
      resources:
        - secrets
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
    - apiGroups:
        - ''
      resources:
        - configmaps
      verbs:
        - get
        - list
        - watch
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-capi-provider-agent
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-capi-provider-agent
  rules:
    - apiGroups:
        - hive.openshift.io
      resources:
        - clusterdeployments
        - clusterdeployments/finalizers
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
    - apiGroups:
        - extensions.hive.openshift.io
      resources:
        - agentclusterinstalls
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-capi-provider-aws
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-capi-provider-aws
  rules:
    - apiGroups:
        - controlplane.cluster.x-k8s.io
      resources:
        - kubeadmcontrolplanes
      verbs:
        - get
        - list
        - watch
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-capi-provider-kubevirt
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-capi-provider-kubevirt
  rules:
    - apiGroups:
        - ''
      resources:
        - services
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - kubevirt.io
      resources:
        - virtualmachines
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
    - apiGroups:
        - kubevirt.io
      resources:
        - virtualmachineinstances
      verbs:
        - get
        - list
        - watch
        - delete
    - apiGroups:
        - cdi.kubevirt.io
      resources:
        - datavolumes
      verbs:
        - get
        - list
        - watch
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-capi-provider-openstack
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-capi-provider-openstack
  rules:
    - apiGroups:
        - ipam.cluster.x-k8s.io
      resources:
        - ipaddressclaims
        - ipaddresses
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - openstack.k-orc.cloud
      resources:
        - images
      verbs:
        - get
        - list
        - watch
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-claim-agents
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-claim-agents
  rules:
    - apiGroups:
        - agent-install.openshift.io
      resources:
        - agents
      verbs:
        - get
        - list
        - watch
        - update
        - patch
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-cluster-api
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-cluster-api
  rules:
    - apiGroups:
        - coordination.k8s.io
      resources:
        - leases
      verbs:
        - get
        - create
        - update
    - apiGroups:
        - ''
      resources:
        - events
      verbs:
        - create
        - patch
    - apiGroups:
        - events.k8s.io
      resources:
        - events
      verbs:
        - create
        - patch
    - apiGroups:
        - infrastructure.cluster.x-k8s.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
    - apiGroups:
        - capi-provider.agent-install.openshift.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
    - apiGroups:
        - cluster.x-k8s.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
        - create
        - update
        - patch
        - delete
    - apiGroups:
        - addons.cluster.x-k8s.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - externalcontrolplanes
      verbs:
        - get
        - list
        - watch
        - patch
        - delete
    - apiGroups:
        - ''
      resources:
        - secrets
        - configmaps
      verbs:
        - get
        - list
        - watch
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-cluster-autoscaler
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-cluster-autoscaler
  rules:
    - apiGroups:
        - cluster.x-k8s.io
      resources:
        - machinedeployments
        - machinesets
        - machinepools
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - cluster.x-k8s.io
      resources:
        - machinedeployments/scale
        - machinesets/scale
        - machines
      verbs:
        - get
        - list
        - watch
        - update
        - patch
    - apiGroups:
        - infrastructure.cluster.x-k8s.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - capi-provider.agent-install.openshift.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-control-plane-operator
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-control-plane-operator
  rules:
    - apiGroups:
        - ''
      resources:
        - secrets
        - configmaps
        - services
        - serviceaccounts
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
        - update
    - apiGroups:
        - apps
      resources:
        - deployments
        - statefulsets
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - policy
      resources:
        - poddisruptionbudgets
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - rbac.authorization.k8s.io
      resources:
        - roles
        - rolebindings
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - batch
      resources:
        - cronjobs
        - jobs
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - autoscaling
      resources:
        - horizontalpodautoscalers
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - cluster.x-k8s.io
      resources:
        - clusters
        - machinedeployments
        - machinehealthchecks
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - externalcontrolplanes
        - externalcontrolplanes/status
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - infrastructure.cluster.x-k8s.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - capi-provider.agent-install.openshift.io
      resources:
        - '*'
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - cluster.x-k8s.io
      resources:
        - machinesets
        - machines
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - rbac.authorization.k8s.io
      resourceNames:
        - hypershift-constructs-cluster-api
        - hypershift-constructs-capi-provider
        - hypershift-constructs-cluster-autoscaler
        - hypershift-constructs-capi-provider-aws
        - hypershift-constructs-capi-provider-kubevirt
        - hypershift-constructs-capi-provider-agent
        - hypershift-constructs-capi-provider-openstack
      resources:
        - clusterroles
      verbs:
        - bind
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - hostedcontrolplanes
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - hostedcontrolplanes/status
      verbs:
        - update
    - apiGroups:
        - ''
      resources:
        - pods
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - ''
      resources:
        - pods/log
      verbs:
        - get
    - apiGroups:
        - ''
      resourceNames:
        - etcd-0
        - etcd-1
        - etcd-2
      resources:
        - pods/eviction
      verbs:
        - create
    - apiGroups:
        - ''
      resources:
        - persistentvolumeclaims
      verbs:
        - list
    - apiGroups:
        - ''
      resourceNames:
        - data-etcd-0
        - data-etcd-1
        - data-etcd-2
      resources:
        - persistentvolumeclaims
      verbs:
        - patch
    - apiGroups:
        - ''
      resourceNames:
        - etcd-0
        - etcd-1
        - etcd-2
        - data-etcd-0
        - data-etcd-1
        - data-etcd-2
      resources:
        - pods
        - persistentvolumeclaims
      verbs:
        - delete
    - apiGroups:
        - ''
      resources:
        - events
      verbs:
        - create
    - apiGroups:
        - coordination.k8s.io
      resources:
        - leases
      verbs:
        - get
        - create
        - update
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-hypershift-sharedingress
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-hypershift-sharedingress
  rules:
    - apiGroups:
        - ''
      resources:
        - services
      verbs:
        - list
        - watch
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - sharedingressmembers
      verbs:
        - list
        - watch
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - sharedingressmembers/status
      verbs:
        - update
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-operator
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-operator
  rules:
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - hostedclusters
      verbs:
        - get
        - list
        - watch
        - patch
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - nodepools
      verbs:
        - get
        - list
        - watch
        - patch
        - delete
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - hostedclusters/status
        - nodepools/status
      verbs:
        - update
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - hostedcontrolplanes
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - ''
      resources:
        - namespaces
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - ''
      resources:
        - events
      verbs:
        - create
    - apiGroups:
        - coordination.k8s.io
      resourceNames:
        - control-plane-operator
      resources:
        - leases
      verbs:
        - list
        - watch
    - apiGroups:
        - ''
      resources:
        - nodes
      verbs:
        - list
        - watch
    - apiGroups:
        - admissionregistration.k8s.io
      resources:
        - validatingadmissionpolicies
        - validatingadmissionpolicybindings
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - admissionregistration.k8s.io
      resourceNames:
        - hypershift-constructs-keep-clusters
        - hypershift-constructs-keep-control-planes
        - hypershift-constructs-keep-keys
        - hypershift-constructs-keep-installation
        - hypershift-constructs-match-edge
        - hypershift-constructs-match-pools
      resources:
        - validatingadmissionpolicies
        - validatingadmissionpolicybindings
      verbs:
        - create
        - patch
        - delete
    - apiGroups:
        - certificates.k8s.io
      resources:
        - certificatesigningrequests
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - certificates.k8s.io
      resources:
        - certificatesigningrequests/status
      verbs:
        - update
    - apiGroups:
        - certificates.k8s.io
      resourceNames:
        - hypershift-constructs.dev/*
      resources:
        - signers
      verbs:
        - sign
    - apiGroups:
        - ''
      resources:
        - secrets
        - configmaps
        - serviceaccounts
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - apps
      resources:
        - deployments
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - rbac.authorization.k8s.io
      resources:
        - rolebindings
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - rbac.authorization.k8s.io
      resourceNames:
        - hypershift-constructs-control-plane-operator
      resources:
        - clusterroles
      verbs:
        - bind
    - apiGroups:
        - ''
      resources:
        - services
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - policy
      resources:
        - poddisruptionbudgets
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - networking.k8s.io
      resources:
        - networkpolicies
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - sharedingressmembers
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - gateway.networking.k8s.io
      resources:
        - tlsroutes
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - route.openshift.io
      resources:
        - routes
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - route.openshift.io
      resources:
        - routes/custom-host
      verbs:
        - create
        - update
    - apiGroups:
        - operator.openshift.io
      resources:
        - ingresscontrollers
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - discovery.k8s.io
      resources:
        - endpointslices
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - apps
      resources:
        - deployments/scale
      verbs:
        - patch
    - apiGroups:
        - apps
      resourceNames:
        - etcd
      resources:
        - statefulsets/scale
      verbs:
        - patch
    - apiGroups:
        - monitoring.coreos.com
      resources:
        - podmonitors
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - ''
      resources:
        - nodes
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - networking.k8s.io
      resources:
        - servicecidrs
      verbs:
        - list
    - apiGroups:
        - crd.projectcalico.org
      resources:
        - ippools
      verbs:
        - list
    - apiGroups:
        - cilium.io
      resources:
        - ciliumnetworkpolicies
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - cluster.x-k8s.io
      resources:
        - clusters
        - machinedeployments
        - machinehealthchecks
      verbs:
        - list
        - delete
    - apiGroups:
        - hypershift-constructs.dev
      resources:
        - externalcontrolplanes
        - externalcontrolplanes/status
      verbs:
        - list
        - delete
    - apiGroups:
        - infrastructure.cluster.x-k8s.io
      resources:
        - '*'
      verbs:
        - list
        - delete
    - apiGroups:
        - capi-provider.agent-install.openshift.io
      resources:
        - '*'
      verbs:
        - list
        - delete
    - apiGroups:
        - cluster.x-k8s.io
      resources:
        - machines
      verbs:
        - list
        - patch
    - apiGroups:
        - rbac.authorization.k8s.io
      resources:
        - clusterrolebindings
      verbs:
        - get
        - list
        - watch
        - create
        - patch
        - delete
    - apiGroups:
        - rbac.authorization.k8s.io
      resourceNames:
        - hypershift-constructs-read-crds
        - hypershift-constructs-claim-agents
      resources:
        - clusterroles
      verbs:
        - bind
    - apiGroups:
        - ''
      resources:
        - secrets
        - configmaps
        - services
        - serviceaccounts
      verbs:
        - list
        - delete
    - apiGroups:
        - apps
      resources:
        - deployments
        - statefulsets
      verbs:
        - list
        - delete
    - apiGroups:
        - policy
      resources:
        - poddisruptionbudgets
      verbs:
        - list
        - delete
    - apiGroups:
        - rbac.authorization.k8s.io
      resources:
        - roles
        - rolebindings
      verbs:
        - list
        - delete
    - apiGroups:
        - batch
      resources:
        - cronjobs
        - jobs
      verbs:
        - list
        - delete
    - apiGroups:
        - autoscaling
      resources:
        - horizontalpodautoscalers
      verbs:
        - list
        - delete
    - apiGroups:
        - ''
      resources:
        - pods
        - persistentvolumeclaims
      verbs:
        - list
        - delete
    - apiGroups:
        - coordination.k8s.io
      resourceNames:
        - control-plane-operator
      resources:
        - leases
      verbs:
        - delete
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::management/hypershift-constructs-read-crds
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: hypershift-constructs-read-crds
  rules:
    - apiGroups:
        - apiextensions.k8s.io
      resources:
        - customresourcedefinitions
      verbs:
        - get
        - list
        - watch
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRoleBinding::management/hypershift-constructs-hypershift-sharedingress
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    name: hypershift-constructs-hypershift-sharedingress
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: hypershift-constructs-hypershift-sharedingress
  subjects:
    - kind: ServiceAccount
      name: shared-ingress
      namespace: hypershift-sharedingress
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:ClusterRoleBinding::management/hypershift-constructs-operator
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    name: hypershift-constructs-operator
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: hypershift-constructs-operator
  subjects:
    - kind: ServiceAccount
      name: hypershift-operator
      namespace: hypershift-constructs
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:Role::management/hypershift-constructs/hypershift-operator
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    name: hypershift-operator
    namespace: hypershift-constructs
  rules:
    - apiGroups:
        - batch
      resources:
        - jobs
      verbs:
        - create
    - apiGroups:
        - ''
      resources:
        - pods
        - events
      verbs:
        - list
        - watch
    - apiGroups:
        - coordination.k8s.io
      resources:
        - leases
      verbs:
        - get
        - create
        - update
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:Role::management/hypershift-constructs/waker
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    name: waker
    namespace: hypershift-constructs
  rules:
    - apiGroups:
        - ''
      resources:
        - configmaps
      verbs:
        - list
        - watch
    - apiGroups:
        - ''
      resources:
        - events
      verbs:
        - create
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:RoleBinding::management/hypershift-constructs/hypershift-operator
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    name: hypershift-operator
    namespace: hypershift-constructs
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: hypershift-operator
  subjects:
    - kind: ServiceAccount
      name: hypershift-operator
      namespace: hypershift-constructs
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:rbac.authorization.k8s.io/v1:RoleBinding::management/hypershift-constructs/waker
inputs:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    name: waker
    namespace: hypershift-constructs
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: waker
  subjects:
    - kind: ServiceAccount
      name: waker
      namespace: hypershift-constructs
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:scheduling.k8s.io/v1:PriorityClass::management/hypershift-constructs-api-critical
inputs:
  apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata:
    name: hypershift-constructs-api-critical
  preemptionPolicy: Never
  value: 100001000
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:scheduling.k8s.io/v1:PriorityClass::management/hypershift-constructs-control-plane
inputs:
  apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata:
    name: hypershift-constructs-control-plane
  preemptionPolicy: Never
  value: 100000000
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster$kubernetes:scheduling.k8s.io/v1:PriorityClass::management/hypershift-constructs-etcd
inputs:
  apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata:
    name: hypershift-constructs-etcd
  preemptionPolicy: Never
  value: 100002000
provider: kubernetes
---
$urn: hypershift-constructs:azure:ManagementCluster::management
---
$urn: hypershift-constructs:azure:OidcIssuer$azure-native:resources:ResourceGroup::example-issuer
inputs:
  location: eastus2
provider: guest
---
$urn: hypershift-constructs:azure:OidcIssuer$azure-native:storage:Blob::example-discovery
deleteBeforeReplace: true
inputs:
  accountName: exampleod0afa6f36e348b5d
  blobName: .well-known/openid-configuration
  containerName: oidc
  contentType: application/json
  resourceGroupName: example-issuerf4d3cc18
  source:
    4dabf18193072939515e22adb298388d: c44067f5952c0a294b673a41bacd8c17
    __pulumiAsset: true
    text: '{"issuer":"https://exampleod0afa6f36e348b5d.blob.core.windows.net/oidc","jwks_uri":"https://exampleod0afa6f36e348b5d.blob.core.windows.net/oidc/openid/v1/jwks","response_types_supported":["id_token"],"subject_types_supported":["public"],"id_token_signing_alg_values_supported":["RS256"]}'
  type: Block
provider: guest
---
$urn: hypershift-constructs:azure:OidcIssuer$azure-native:storage:Blob::example-jwks
deleteBeforeReplace: true
inputs:
  accountName: exampleod0afa6f36e348b5d
  blobName: openid/v1/jwks
  containerName: oidc
  contentType: application/json
  resourceGroupName: example-issuerf4d3cc18
  source:
    4dabf18193072939515e22adb298388d: c44067f5952c0a294b673a41bacd8c17
    __pulumiAsset: true
    text: '{"keys":[{"use":"sig","kty":"RSA","kid":"(of the signing key)","alg":"RS256","n":"(of the signing key)","e":"AQAB"}]}'
  type: Block
provider: guest
---
$urn: hypershift-constructs:azure:OidcIssuer$azure-native:storage:BlobContainer::example-container
inputs:
  accountName: exampleod0afa6f36e348b5d
  containerName: oidc
  publicAccess: Blob
  resourceGroupName: example-issuerf4d3cc18
provider: guest
---
$urn: hypershift-constructs:azure:OidcIssuer$azure-native:storage:StorageAccount::exampleod0afa6f3
inputs:
  allowBlobPublicAccess: true
  enableHttpsTrafficOnly: true
  kind: StorageV2
  location: eastus2
  minimumTlsVersion: TLS1_2
  resourceGroupName: example-issuerf4d3cc18
  sku:
    name: Standard_LRS
provider: guest
---
$urn: hypershift-constructs:azure:OidcIssuer::example
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:authorization:RoleAssignment::example-cloud-group
inputs:
  principalId: dd8a978c-b526-4538-81f3-4395f0c9104b
  principalType: ServicePrincipal
  roleDefinitionId: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/providers/Microsoft.Authorization/roleDefinitions/a1f96423-95ce-4224-ab27-4e3dc72facd4
  scope: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011
provider: guest
replaceOnChanges:
  - roleDefinitionId
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:authorization:RoleAssignment::example-cloud-securityGroup
inputs:
  principalId: dd8a978c-b526-4538-81f3-4395f0c9104b
  principalType: ServicePrincipal
  roleDefinitionId: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/providers/Microsoft.Authorization/roleDefinitions/a1f96423-95ce-4224-ab27-4e3dc72facd4
  scope: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/networkSecurityGroups/example-nsg3034bcd5
provider: guest
replaceOnChanges:
  - roleDefinitionId
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:authorization:RoleAssignment::example-cloud-vnet
inputs:
  principalId: dd8a978c-b526-4538-81f3-4395f0c9104b
  principalType: ServicePrincipal
  roleDefinitionId: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/providers/Microsoft.Authorization/roleDefinitions/a1f96423-95ce-4224-ab27-4e3dc72facd4
  scope: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/virtualNetworks/example-vnet2219f42d
provider: guest
replaceOnChanges:
  - roleDefinitionId
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:authorization:RoleAssignment::example-disks-group
inputs:
  principalId: 7fd86749-7ddd-4385-8d6b-b5cad905d7ea
  principalType: ServicePrincipal
  roleDefinitionId: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/providers/Microsoft.Authorization/roleDefinitions/5b7237c5-45e1-49d6-bc18-a1f62f400748
  scope: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011
provider: guest
replaceOnChanges:
  - roleDefinitionId
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:authorization:RoleAssignment::example-pools-group
inputs:
  principalId: 2f01e93b-2622-4323-8e85-365e3794ce01
  principalType: ServicePrincipal
  roleDefinitionId: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/providers/Microsoft.Authorization/roleDefinitions/88366f10-ed47-4cc0-9fab-c8a06148393e
  scope: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011
provider: guest
replaceOnChanges:
  - roleDefinitionId
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:authorization:RoleAssignment::example-pools-vnet
inputs:
  principalId: 2f01e93b-2622-4323-8e85-365e3794ce01
  principalType: ServicePrincipal
  roleDefinitionId: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/providers/Microsoft.Authorization/roleDefinitions/88366f10-ed47-4cc0-9fab-c8a06148393e
  scope: /subscriptions/c1b8e400-f20e-4aed-893c-2ed7d94b72ec/resourceGroups/example-guest7e69f011/providers/Microsoft.Network/virtualNetworks/example-vnet2219f42d
provider: guest
replaceOnChanges:
  - roleDefinitionId
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:managedidentity:FederatedIdentityCredential::example-cloud-azure-cloud-provider-8ccbe43d
deleteBeforeReplace: true
inputs:
  audiences:
    - openshift
  issuer: https://exampleod0afa6f36e348b5d.blob.core.windows.net/oidc
  resourceGroupName: example-identities9ca85faa
  resourceName: example-cloudb1d444f1
  subject: system:serviceaccount:kube-system:azure-cloud-provider
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:managedidentity:FederatedIdentityCredential::example-disks-azure-disk-csi-driver-controller-d6e21ec6
deleteBeforeReplace: true
inputs:
  audiences:
    - openshift
  issuer: https://exampleod0afa6f36e348b5d.blob.core.windows.net/oidc
  resourceGroupName: example-identities9ca85faa
  resourceName: example-disks52690dc1
  subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-disk-csi-driver-controller-sa
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:managedidentity:FederatedIdentityCredential::example-disks-azure-disk-csi-driver-node-sa-9d375eb3
deleteBeforeReplace: true
inputs:
  audiences:
    - openshift
  issuer: https://exampleod0afa6f36e348b5d.blob.core.windows.net/oidc
  resourceGroupName: example-identities9ca85faa
  resourceName: example-disks52690dc1
  subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-disk-csi-driver-node-sa
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:managedidentity:FederatedIdentityCredential::example-disks-azure-disk-csi-driver-operator-efd63873
deleteBeforeReplace: true
inputs:
  audiences:
    - openshift
  issuer: https://exampleod0afa6f36e348b5d.blob.core.windows.net/oidc
  resourceGroupName: example-identities9ca85faa
  resourceName: example-disks52690dc1
  subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-disk-csi-driver-operator
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:managedidentity:FederatedIdentityCredential::example-pools-capi-provider-7ade423b
deleteBeforeReplace: true
inputs:
  audiences:
    - openshift
  issuer: https://exampleod0afa6f36e348b5d.blob.core.windows.net/oidc
  resourceGroupName: example-identities9ca85faa
  resourceName: example-pools3519431b
  subject: system:serviceaccount:kube-system:capi-provider
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:managedidentity:UserAssignedIdentity::example-cloud
inputs:
  location: eastus2
  resourceGroupName: example-identities9ca85faa
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:managedidentity:UserAssignedIdentity::example-disks
inputs:
  location: eastus2
  resourceGroupName: example-identities9ca85faa
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:managedidentity:UserAssignedIdentity::example-pools
inputs:
  location: eastus2
  resourceGroupName: example-identities9ca85faa
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities$azure-native:resources:ResourceGroup::example-identities
inputs:
  location: eastus2
provider: guest
---
$urn: hypershift-constructs:azure:WorkloadIdentities::example
---
$urn: pulumi:providers:azure-native::dns
inputs:
  environment: public
---
$urn: pulumi:providers:azure-native::guest
inputs:
  environment: public
---
$urn: pulumi:providers:azure-native::management
inputs:
  environment: public
---
$urn: pulumi:providers:kubernetes::kubernetes
