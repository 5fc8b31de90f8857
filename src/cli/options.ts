import { InvalidArgumentError, Option } from 'commander';
import type * as z from 'zod';

/** An argument parser that holds a flag to the format of the field that it fills. */
export function fitting(schema: z.ZodType): (value: string) => string {
  return (value) => {
    const issue = schema.safeParse(value).error?.issues[0];
    if (issue) throw new InvalidArgumentError(issue.code === 'too_big' ? 'It is too long.' : `It ${issue.message}.`);
    return value;
  };
}

export function formatOption(formats: readonly string[] = ['text', 'json']): Option {
  return new Option('--format <format>', 'how to show the result').choices(formats).default('text');
}
