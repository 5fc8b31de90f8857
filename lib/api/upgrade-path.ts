import semverCompare from 'semver/functions/compare';
import semverMinor from 'semver/functions/minor';

/** Why data that one Kubernetes version has run cannot be handed to another, and what to do about it. */
export function objectionToMove(from: string, to: string): string | undefined {
  if (semverCompare(to, from) < 0) return `${to} would be a downgrade: set the release to ${from} or newer`;
  const next = semverMinor(from) + 1;
  return semverMinor(to) > next ? `${to} skips a minor version: go to 1.${next} first` : undefined;
}
