import * as z from 'zod';
import { type Message, Said } from '../../contract/message.ts';

const Coded: z.ZodType<Message> = z
  .object({
    code: z.string(),
    params: z.record(z.string(), z.union([z.string(), z.number(), z.lazy(() => Coded)])),
    text: z.string(),
  })
  .transform((message) => new Said(message));

const Places = z.array(z.tuple([z.array(z.string()), Coded]));

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function spelledOut({ code, params, text }: Message): object {
  const plain = Object.entries(params).map(([name, value]) => [
    name,
    typeof value === 'object' ? spelledOut(value) : value,
  ]);
  return { code, params: Object.fromEntries(plain), text };
}

function placesIn(value: unknown, path: string[]): [string[], object][] {
  if (value instanceof Said) return value.code === 'verbatim' ? [] : [[path, spelledOut(value)]];
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => placesIn(inner, [...path, key]));
}

/** Each message stands in its place as English text, for scripts. `said` lists the codes, with their paths. */
export function toStoredJson(record: object): string {
  const said = placesIn(record, []);
  return JSON.stringify(said.length > 0 ? { ...record, said } : record);
}

/** Puts the codes back into what `toStoredJson` wrote. */
export function restoreMessages(record: Record<string, unknown>): void {
  for (const [path, message] of Places.safeParse(record.said).data ?? []) {
    const key = path.at(-1) ?? '';
    const holder = path
      .slice(0, -1)
      .reduce<unknown>((outer, name) => isRecord(outer) && Object.hasOwn(outer, name) && outer[name], record);
    if (isRecord(holder) && holder[key] === message.text) holder[key] = message;
  }
}
