import type { HostedClusterSpec } from './types.generated';

/** A gate is `open` while it can be set, and `locked` once it has only one value. */
export type GateState = 'open' | 'locked' | 'removed';

/** By minor release of Kubernetes, the gates that enter each state. The first row has all that existed by then. */
export const GATE_CHANGES: Readonly<Record<number, Partial<Record<GateState, string>>>> = {
  33: {
    open: `APIResponseCompression APIServerIdentity APIServerTracing APIServingWithRoutine
      AggregatedDiscoveryRemoveBetaType AllowDNSOnlyNodeCSR AllowInsecureKubeletCertificateSigningRequests
      AllowOverwriteTerminationGracePeriodSeconds AllowParsingUserUIDFromCertAuth
      AllowUnsafeMalformedObjectDeletion AnonymousAuthConfigurableEndpoints AuthorizeNodeWithSelectors
      AuthorizeWithSelectors CBORServingAndStorage CPUManagerPolicyAlphaOptions CPUManagerPolicyBetaOptions
      CSIVolumeHealth ClientsAllowCBOR ClientsPreferCBOR CloudControllerManagerWebhook ClusterTrustBundle
      ClusterTrustBundleProjection ComponentFlagz ComponentStatusz ConcurrentWatchObjectDecode
      ConsistentListFromCache ContainerCheckpoint ContainerStopSignals ContextualLogging
      CoordinatedLeaderElection CrossNamespaceVolumeDataSource CustomCPUCFSQuotaPeriod DRAAdminAccess
      DRADeviceTaints DRAPartitionableDevices DRAPrioritizedList DRAResourceClaimDeviceStatus
      DeclarativeValidation DeclarativeValidationTakeover DeploymentReplicaSetTerminatingReplicas
      DisableAllocatorDualWrite DisableCPUQuotaWithExclusiveCPUs DisableNodeKubeProxyVersion
      DynamicResourceAllocation EventedPLEG ExecProbeTimeout ExternalServiceAccountTokenSigner
      GitRepoVolumeDriver GracefulNodeShutdown GracefulNodeShutdownBasedOnPodPriority HPAConfigurableTolerance
      HPAScaleToZero ImageMaximumGCAge ImageVolume InOrderInformers InPlacePodVerticalScaling
      InPlacePodVerticalScalingAllocatedStatus InPlacePodVerticalScalingExclusiveCPUs
      InTreePluginPortworxUnregister InformerResourceVersion JobManagedBy JobPodReplacementPolicy KMSv1
      KubeletCgroupDriverFromCRI KubeletCrashLoopBackOffMax KubeletEnsureSecretPulledImages
      KubeletFineGrainedAuthz KubeletInUserNamespace KubeletPSI KubeletPodResourcesDynamicResources
      KubeletPodResourcesGet KubeletRegistrationGetOnExistsOnly KubeletSeparateDiskGC
      KubeletServiceAccountTokenForCredentialProviders KubeletTracing LegacySidecarContainers
      ListFromCacheSnapshot LocalStorageCapacityIsolationFSQuotaMonitoring LoggingAlphaOptions
      LoggingBetaOptions MatchLabelKeysInPodTopologySpread MaxUnavailableStatefulSet MemoryQoS
      MultiCIDRServiceAllocator MutableCSINodeAllocatableCount MutatingAdmissionPolicy NodeLogQuery NodeSwap
      OpenAPIEnums OrderedNamespaceDeletion PodAndContainerStatsFromCRI PodDeletionCost PodLevelResources
      PodLifecycleSleepAction PodLifecycleSleepActionAllowZero PodLogsQuerySplitStreams
      PodObservedGenerationTracking PodReadyToStartContainersCondition PodTopologyLabelsAdmission
      PortForwardWebsockets PreferSameTrafficDistribution ProcMountType QOSReserved
      RecoverVolumeExpansionFailure ReduceDefaultCrashLoopBackOffDecay RelaxedDNSSearchValidation
      RelaxedEnvironmentVariableValidation ReloadKubeletServerCertificateFile RemoteRequestHeaderUID
      ResilientWatchCacheInitialization ResourceHealthStatus RotateKubeletServerCertificate
      RuntimeClassInImageCriApi SELinuxChangePolicy SELinuxMount SELinuxMountReadWriteOncePod
      SchedulerAsyncPreemption SchedulerPopFromBackoffQ SchedulerQueueingHints SeparateCacheWatchRPC
      SeparateTaintEvictionController ServiceAccountNodeAudienceRestriction StorageCapacityScoring
      StorageNamespaceIndex StorageVersionAPI StorageVersionHash StorageVersionMigrator
      StreamingCollectionEncodingToJSON StreamingCollectionEncodingToProtobuf StrictIPCIDRValidation
      StructuredAuthenticationConfiguration SupplementalGroupsPolicy SystemdWatchdog
      TopologyManagerPolicyAlphaOptions TopologyManagerPolicyBetaOptions TopologyManagerPolicyOptions
      TranslateStreamCloseWebsocketRequests UnauthenticatedHTTP2DOSMitigation
      UnknownVersionInteroperabilityProxy UserNamespacesPodSecurityStandards UserNamespacesSupport
      VolumeAttributesClass WatchCacheInitializationPostStartHook WatchList WatchListClient WinDSR WinOverlay
      WindowsCPUAndMemoryAffinity WindowsGracefulNodeShutdown WindowsHostNetwork`,
    locked: `AllowServiceLBStatusOnNonLB AnyVolumeDataSource BtreeWatchCache CPUManagerPolicyOptions
      CRDValidationRatcheting CSIMigrationPortworx ComponentSLIs CronJobsScheduledAnnotation
      CustomResourceFieldSelectors DevicePluginCDIDevices ElasticIndexedJob HonorPVReclaimPolicy
      JobBackoffLimitPerIndex JobSuccessPolicy LoadBalancerIPMode LogarithmicScaleDown
      MatchLabelKeysInPodAffinity MemoryManager NFTablesProxyMode NodeInclusionPolicyInPodTopologySpread
      PodDisruptionConditions PodIndexLabel PodSchedulingReadiness RecursiveReadOnlyMounts RetryGenerateName
      ServiceAccountTokenJTI ServiceAccountTokenNodeBinding ServiceAccountTokenNodeBindingValidation
      ServiceAccountTokenPodNodeInfo ServiceTrafficDistribution SidecarContainers SizeMemoryBackedVolumes
      StatefulSetAutoDeletePVC StatefulSetStartOrdinal StrictCostEnforcementForVAP
      StrictCostEnforcementForWebhooks StructuredAuthorizationConfiguration TopologyAwareHints
      WatchFromStorageWithoutResourceVersion`,
  },
  34: {
    open: `ClearingNominatedNodeNameAfterBinding ContainerRestartRules DRAConsumableCapacity
      DRADeviceBindingConditions DRAExtendedResource DRASchedulerFilterTimeout DetectCacheInconsistency
      EnvFiles HostnameOverride InPlacePodVerticalScalingExclusiveMemory KubeletPodResourcesListUseActivePods
      MatchLabelKeysInPodTopologySpreadSelectorMerge NominatedNodeNameForExpectation PodCertificateRequest
      PreventStaticPodAPIReferences RelaxedServiceNameValidation SchedulerAsyncAPICalls
      SizeBasedListCostEstimate StatefulSetSemanticRevisionComparison
      StructuredAuthenticationConfigurationEgressSelector TokenRequestServiceAccountUIDValidation`,
    locked: `APIServerTracing AnonymousAuthConfigurableEndpoints AuthorizeNodeWithSelectors AuthorizeWithSelectors
      ConsistentListFromCache JobPodReplacementPolicy KubeletCgroupDriverFromCRI KubeletTracing
      MultiCIDRServiceAllocator NodeSwap OrderedNamespaceDeletion PodLifecycleSleepAction
      PodLifecycleSleepActionAllowZero ProbeHostPodSecurityStandards RecoverVolumeExpansionFailure
      RelaxedDNSSearchValidation RelaxedEnvironmentVariableValidation ResilientWatchCacheInitialization
      SchedulerQueueingHints SeparateTaintEvictionController StreamingCollectionEncodingToJSON
      StreamingCollectionEncodingToProtobuf StructuredAuthenticationConfiguration WinDSR WinOverlay`,
    removed: `DevicePluginCDIDevices ElasticIndexedJob LegacySidecarContainers PodDisruptionConditions
      StatefulSetStartOrdinal`,
  },
  35: {
    open: `AuthorizePodWebsocketUpgradeCreatePermission CRDObservedGenerationTracking CSIServiceAccountTokenSecrets
      ChangeContainerStatusOnKubeletRestart CloudControllerManagerWatchBasedRoutesReconciliation
      ConstrainedImpersonation DRADeviceTaintRules GangScheduling GenericWorkload InOrderInformersBatchProcess
      InPlacePodLevelResourcesVerticalScaling MutablePVNodeAffinity MutablePodResourcesForSuspendedJobs
      MutableSchedulingDirectivesForSuspendedJobs NodeDeclaredFeatures OpportunisticBatching
      RestartAllContainersOnContainerExits StructuredAuthenticationConfigurationJWKSMetrics
      TaintTolerationComparisonOperators UserNamespacesHostNetworkSupport VolumeLimitScaling`,
    locked: `AggregatedDiscoveryRemoveBetaType AllowOverwriteTerminationGracePeriodSeconds DisableAllocatorDualWrite
      DynamicResourceAllocation ExecProbeTimeout ImageMaximumGCAge InPlacePodVerticalScaling JobManagedBy
      PodObservedGenerationTracking PreferSameTrafficDistribution SupplementalGroupsPolicy SystemdWatchdog`,
    removed: `AllowServiceLBStatusOnNonLB ComponentSLIs CronJobsScheduledAnnotation LoadBalancerIPMode PodIndexLabel
      ProbeHostPodSecurityStandards SizeMemoryBackedVolumes StatefulSetAutoDeletePVC
      StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks UserNamespacesPodSecurityStandards`,
  },
  36: {
    open: `AllowServiceExternalIPs AtomicFIFO CRIListStreaming ClientsAllowCARotation ClientsAllowTLSCacheGC
      ControllerManagerReleaseLeaderElectionLockOnExit DRAListTypeAttributes DRANodeAllocatableResources
      DRAResourceClaimGranularStatusAuthorization DRAResourcePoolStatus DRAWorkloadResourceClaims
      DeclarativeValidationBeta ExtendWebSocketsToKubelet ImageVolumeWithDigest
      InPlacePodVerticalScalingInitContainers ManifestBasedAdmissionControlConfig NativeHistograms
      PLEGOnDemandRelist PersistentVolumeClaimUnusedSinceTime PodLevelResourceManagers PodsAPI
      ReloadKubeletClientCAFile ResourceHealthStatusMessage ServiceCIDRStatusFieldWiping ShardedListAndWatch
      StaleControllerConsistencyDaemonSet StaleControllerConsistencyJob StaleControllerConsistencyReplicaSet
      StaleControllerConsistencyStatefulSet TopologyAwareWorkloadScheduling UnlockWhileProcessingFIFO
      WorkloadAwarePreemption WorkloadWithJob`,
    locked: `CSIServiceAccountTokenSecrets DRAAdminAccess DeclarativeValidation DisableNodeKubeProxyVersion
      ExternalServiceAccountTokenSigner GitRepoVolumeDriver ImageVolume InOrderInformers
      KubeletFineGrainedAuthz KubeletPSI KubeletPodResourcesDynamicResources KubeletPodResourcesGet
      MutableCSINodeAllocatableCount NodeLogQuery ProcMountType SELinuxChangePolicy
      SELinuxMountReadWriteOncePod SeparateCacheWatchRPC TopologyManagerPolicyOptions UserNamespacesSupport
      VolumeAttributesClass`,
    removed: `CSIMigrationPortworx HonorPVReclaimPolicy InPlacePodVerticalScalingAllocatedStatus
      InTreePluginPortworxUnregister MemoryManager ServiceTrafficDistribution
      StructuredAuthorizationConfiguration TopologyAwareHints WatchFromStorageWithoutResourceVersion`,
  },
};

/** Every gate that a version has or has had. Undefined for a version that is not in the table. */
export function gatesOf(version: string): ReadonlyMap<string, GateState> | undefined {
  const minor = Number(version.split('.')[1]);
  if (!GATE_CHANGES[minor]) return undefined;
  const changes = Object.entries(GATE_CHANGES)
    .filter(([row]) => Number(row) <= minor)
    .flatMap(([, row]) => Object.entries(row) as [GateState, string][]);
  return new Map(changes.flatMap(([state, names]) => (names.match(/\S+/g) ?? []).map((name) => [name, state])));
}

/** The declared gates, or undefined if there are none. */
export function declaredGates({ configuration }: HostedClusterSpec): Record<string, boolean> | undefined {
  const { enabled = [], disabled = [] } = configuration?.featureGate?.customNoUpgrade ?? {};
  const names = [...enabled, ...disabled].sort();
  return names.length > 0 ? Object.fromEntries(names.map((name) => [name, enabled.includes(name)])) : undefined;
}

/** Those of the gates that a kubelet of this version takes. It would not start with any other. */
export function gatesForKubelet(
  declared: Readonly<Record<string, boolean>> | undefined,
  version: string,
): Record<string, boolean> | undefined {
  const known = declared && gatesOf(version);
  const taken = Object.entries(declared ?? {}).filter(([name]) => !known || known.get(name) === 'open');
  return taken.length > 0 ? Object.fromEntries(taken) : undefined;
}
