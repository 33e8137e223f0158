import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';

/** Stands for text that cannot be known before the command runs. It is a Unicode non-character. */
export const UNKNOWN = '\uFFFF';

export interface Secret {
  /** A path, a variable, or words for it. */
  source: string | Message;
  /** One token from the environment, which a request may rightly use to log in. */
  isToken: boolean;
}

/** Text as far as it can be known, and the secret that it would carry. */
export interface Value {
  text: string;
  secret: Secret | null;
}

export const ENVIRONMENT: Value = {
  text: UNKNOWN,
  secret: { source: say('secret-environment'), isToken: false },
};

export function literal(text: string): Value {
  return { text, secret: null };
}

export function secretOf(values: readonly Value[]): Secret | null {
  const carrier =
    values.find(({ secret }) => secret && !secret.isToken) ?? values.find(({ secret }) => secret);
  return carrier?.secret ?? null;
}

/** Unknown text that is made from `values`. */
export function derived(values: readonly Value[] = []): Value {
  return { text: UNKNOWN, secret: secretOf(values) };
}

export function joined(values: readonly Value[], separator = ''): Value {
  return { text: values.map(({ text }) => text).join(separator), secret: secretOf(values) };
}

/** A value where it serves to log in, so that a single token in it is no leak. */
export function asLogin<T extends Value>(value: T): T {
  return value.secret?.isToken ? { ...value, secret: null } : value;
}

// Follows an unknown part that may hold a secret, while a value is source text for another interpreter.
const HIDDEN = '\uFFFE';

export function asSource({ text, secret }: Value): string {
  return secret && !secret.isToken ? text.replaceAll(UNKNOWN, UNKNOWN + HIDDEN) : text;
}

export function fromSource(value: Value): Value {
  if (!value.text.includes(HIDDEN)) return value;
  return {
    text: value.text.replaceAll(HIDDEN, ''),
    secret: { source: say('secret-credential'), isToken: false },
  };
}
