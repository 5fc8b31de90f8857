import * as z from 'zod';
import { parseAddress, parseCidr } from '../util/addresses';
import type { OperatorType } from './group';

/**
 * What the schemas say beyond zod's own vocabulary. Checks, types, JSON Schema and CRDs all read it.
 * The schemas only ever validate: what zod would return is not used, so an imported object gains nothing.
 */
export interface FieldMeta {
  /** The name of the generated type. */
  readonly title?: string;
  readonly description?: string;
  /** A default that the API server writes into the object. */
  readonly default?: unknown;
  /** A default that depends on other fields, in words. */
  readonly 'x-default'?: string;
  /** The one operator that knows this field. */
  readonly 'x-only'?: OperatorType;
  readonly 'x-upstream-required'?: boolean;
  /** Fields of upstream's API that are passed on unread. A block that has this list is not modelled in full. */
  readonly 'x-upstream-fields'?: readonly string[];
}

/** The registry would merge a schema's with its parents' at each call. */
const metas = new WeakMap<z.core.$ZodType, FieldMeta>();

export function metaOf(schema: z.core.$ZodType): FieldMeta {
  const meta = metas.get(schema) ?? ((z.globalRegistry.get(schema) ?? {}) as FieldMeta);
  metas.set(schema, meta);
  return meta;
}

/** A named object. `upstreamFields` lists, separated by spaces, what upstream has beyond the modelled fields. */
export function block(title: string, shape: z.ZodRawShape, upstreamFields?: string): z.ZodObject {
  const unmodelled = upstreamFields === undefined ? {} : { 'x-upstream-fields': upstreamFields.match(/\S+/g) ?? [] };
  return z.object(shape).meta({ title, ...unmodelled });
}

export function required(schema: z.ZodType, description: string): z.ZodType {
  return schema.nonoptional().meta({ description });
}

/** `whenUnset` says in words what applies without the field. */
export function optional(schema: z.ZodType, description: string, whenUnset?: string): z.ZodType {
  return schema.optional().meta({ description, ...(whenUnset && { 'x-default': whenUnset }) });
}

export function defaulted(schema: z.ZodType, description: string, value: unknown): z.ZodType {
  return schema.optional().meta({ description, default: value });
}

/** Optional with the built-in operator, which asks for it only where it is used. */
export function requiredUpstream(schema: z.ZodType, description: string, whenUnset?: string): z.ZodType {
  return extend(optional(schema, description, whenUnset), { 'x-upstream-required': true });
}

export function only(operator: OperatorType, field: z.ZodType): z.ZodType {
  return extend(field, { 'x-only': operator });
}

function extend(field: z.ZodType, more: FieldMeta): z.ZodType {
  return field.meta({ ...metaOf(field), ...more });
}

export function oneOf(title: string, values: readonly [string, ...string[]]): z.ZodType {
  return z.enum(values).meta({ title });
}

export function matching(pattern: RegExp, maxLength: number, expected: string): z.ZodString {
  return z.string().max(maxLength).regex(pattern, expected);
}

export const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
export const HOSTNAME = /^([a-zA-Z0-9-]+\.)+[a-zA-Z]{2,}$/;
const DOTTED_NAME = /^([a-zA-Z0-9-]+\.)+[a-zA-Z0-9-]*[a-zA-Z][a-zA-Z0-9-]*$/;

export const text = z.string().min(1).max(2048);
export const flag = z.boolean();
export const count = z.int32().min(0);
export const port = z.int32().min(1).max(65535);
export const opaque = z.record(z.string(), z.unknown());
export const stringMap = z.record(z.string(), z.string());
export const intOrString = z.union([z.int32(), z.string()], 'must be a whole number or a string');

export const dnsLabel = matching(DNS_LABEL, 63, 'must be lower-case letters, digits and inner hyphens');

export const objectName = matching(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
  253,
  'must be a Kubernetes name: lower-case letters, digits, and inner hyphens or dots',
);

export const hostname = matching(
  HOSTNAME,
  253,
  'must be a hostname such as api.example.com, with no scheme, port, wildcard, space or final dot',
);

export const awsRegion = matching(/^[a-z]{2,4}(-[a-z]+)+-\d+$/, 63, 'must be a region, such as us-east-1');
export const azureLocation = matching(/^[A-Za-z][A-Za-z0-9 ]+$/, 63, 'must be a region, such as eastus2');
export const gcpRegion = matching(/^[a-z]+-[a-z]+\d+$/, 63, 'must be a region, such as us-central1');

export const image = matching(/^[A-Za-z0-9][A-Za-z0-9._:/@+-]*$/, 512, 'must be a container image reference');
export const httpsUrlField = matching(/^https:\/\/[^\s?#]+$/, 2048, 'must be an https:// URL with no query');
export const duration = matching(/^(\d+(\.\d+)?(ns|us|ms|s|m|h))+$|^0$/, 32, 'must be a duration such as 90s or 1h30m');

export const uuid = matching(
  /^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$/,
  36,
  'must be a UUID such as 123e4567-e89b-42d3-a456-426614174000',
);

const QUANTITY = 'must be a quantity such as 8Gi';
export const quantity = z.union(
  [z.int().min(0), matching(/^\d+(\.\d+)?([KMGTPE]i|[mkMGTPE]|e\d+)?$/, 32, QUANTITY)],
  QUANTITY,
);

export const cidr = z
  .string()
  .max(43)
  .refine((value) => parseCidr(value), 'must be a CIDR block such as 10.0.0.0/16 or fd00::/48')
  .meta({ format: 'cidr' });

export const ipAddress = z
  .string()
  .max(39)
  .refine((value) => parseAddress(value), 'must be an IPv4 or IPv6 address');

export const hostOrAddress = z
  .string()
  .max(253)
  .refine(
    (value) => value === 'localhost' || DOTTED_NAME.test(value) || parseAddress(value),
    'must be a dotted hostname or an IP address, with no port or brackets',
  )
  .meta({ pattern: '^[a-zA-Z0-9.:-]+$' });

// Upstream's own objects hold references with an empty name, which mean "none".
export const localReference = block('LocalReference', {
  name: optional(z.string().max(253), 'The name of an object in the same namespace.'),
});
