import type * as pulumi from '@pulumi/pulumi';
import type { ApiObject } from 'cdk8s';
import { type ChartObject, qualifiedName } from './chart-objects';
import { KubernetesObject } from './kubernetes-object';
import { withWaiting } from './waiting';

export interface RolloutOptions {
  readonly parent: pulumi.Resource;
  readonly provider?: pulumi.ProviderResource;
  readonly waitForAvailable: boolean;
}

/** Registers a chart's objects rank by rank, so that cloud resources can come between two ranks. */
export class Rollout {
  private readonly applied = new Map<ApiObject, KubernetesObject>();
  private previous: readonly pulumi.Resource[] = [];

  constructor(
    private readonly name: string,
    private readonly options: RolloutOptions,
  ) {}

  get resources(): KubernetesObject[] {
    return [...this.applied.values()];
  }

  /** The resources that the next objects will wait for. */
  get latest(): pulumi.Resource[] {
    return [...this.previous];
  }

  /** Makes whatever is applied from now on wait for these too. */
  after(resources: readonly pulumi.Resource[]): void {
    this.previous = [...this.previous, ...resources];
  }

  /** Takes objects in the order that `chartObjects` gives, and skips those that are applied already. */
  apply(objects: readonly ChartObject[]): void {
    const pending = objects.filter(({ source }) => !this.applied.has(source));
    for (const rank of new Set(pending.map((object) => object.rank))) {
      this.previous = pending.filter((object) => object.rank === rank).map((object) => this.register(object));
    }
  }

  resourceFor(object: ApiObject): KubernetesObject | undefined {
    return this.applied.get(object);
  }

  private register({ source, manifest, after }: ChartObject): KubernetesObject {
    const { parent, provider, waitForAvailable } = this.options;
    const dependsOn = [...this.previous, ...after.flatMap((other) => this.applied.get(other) ?? [])];
    const resource = new KubernetesObject(
      `${this.name}/${qualifiedName(manifest)}`,
      withWaiting(manifest, waitForAvailable),
      { parent, provider, dependsOn },
    );
    this.applied.set(source, resource);
    return resource;
  }
}
