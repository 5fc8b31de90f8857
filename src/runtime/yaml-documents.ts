import { parseAllDocuments, type Tags } from 'yaml';

/** Dates and times stay text. */
const withoutTimes = (tags: Tags): Tags =>
  tags.filter((tag) => typeof tag === 'string' || (!tag.tag.endsWith(':timestamp') && tag.format !== 'TIME'));

/**
 * The documents of a user's YAML or JSON that are not empty, read as kubectl would: a mode such as 0644 is octal.
 * Throws at the first fault, naming `source`.
 */
export function yamlDocuments(text: string, source: string): { value: unknown; place: string }[] {
  return parseAllDocuments(text, { version: '1.1', customTags: withoutTimes }).flatMap((document, index) => {
    const [error] = document.errors;
    if (error) throw new Error(`${source}: ${error.message.split('\n')[0]?.replace(/:$/, '')}`);
    const value: unknown = document.toJS();
    return value === null ? [] : [{ value, place: `${source}, document ${index + 1}` }];
  });
}
