/** Markup that is safe to send. */
export class Html {
  constructor(readonly text: string) {}
}

type Part = string | Html | false | undefined | readonly Part[];

function render(part: Part): string {
  if (part instanceof Html) return part.text;
  if (typeof part === 'string') return part.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return part ? part.map(render).join('') : '';
}

/** A template in which every string is escaped. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(literals.map((literal, index) => literal + render(parts[index])).join(''));
}
