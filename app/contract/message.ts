/** An error, a reason or a note, as a code with parameters, so that each door can word it in its own way. */
export interface Message {
  readonly code: string;
  readonly params: Readonly<Record<string, string | number | Message>>;
  /** In English, with the CLI's commands. It also stands in where a release does not know the code. */
  readonly text: string;
}

/** A message in the host. In JSON, which is what the CLI and scripts read, it is its English text. */
export class Said implements Message {
  readonly code: string;
  readonly params: Message['params'];
  readonly text: string;

  constructor({ code, params, text }: Message) {
    this.code = code;
    this.params = params;
    this.text = text;
  }

  toJSON(): string {
    return this.text;
  }

  toString(): string {
    return this.text;
  }
}

/** Data as it is after a trip through JSON. */
export type Worded<T> = T extends Message
  ? string
  : T extends object
    ? { [Key in keyof T]: Worded<T[Key]> }
    : T;

/** Words that are not ours to translate: git's, a provider's, a model's, a person's. */
export function verbatim(text: string): Message {
  return new Said({ code: 'verbatim', params: {}, text });
}

/** In each, `{name}` is a parameter, and `{count|file|files}` the word that suits a number. */
export interface Wording {
  /** What happened, and any remedy that needs no terminal. */
  en: string;
  zh: string;
  /** Follows `en` outside the panel, which has buttons instead. */
  cli?: string;
}

export type Catalog = Record<string, Wording>;

type NamesIn<Template> = Template extends `${string}{${infer Slot}}${infer Rest}`
  ? (Slot extends `${infer Name}|${string}` ? Name : Slot) | NamesIn<Rest>
  : never;

type ParamsOf<Entry> = [NamesIn<Entry[keyof Entry]>] extends [never]
  ? []
  : [params: Record<NamesIn<Entry[keyof Entry]>, Message['params'][string]>];

export type Speaker<Of extends Catalog> = <Code extends keyof Of & string>(
  code: Code,
  ...params: ParamsOf<Of[Code]>
) => Message;

export function fill(template: string, params: Message['params'], word: (inner: Message) => string): string {
  return template.replace(/\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g, (slot, name: string, one, many) => {
    const value = params[name] ?? slot;
    if (one !== undefined) return value === 1 ? one : many;
    return typeof value === 'object' ? word(value) : String(value);
  });
}

export function speakerOf<Of extends Catalog>(catalog: Of): Speaker<Of> {
  return (code, ...[params = {}]) => {
    const template = [catalog[code]?.en, catalog[code]?.cli].filter(Boolean).join(' ');
    return new Said({ code, params, text: fill(template, params, ({ text }) => text) });
  };
}
