import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';

const NAMES_A_SECRET =
  /(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(API|ACCESS|PRIVATE|SECRET)_?KEYS?)(_|\d|$)|(^|_)(KEY|PASS|PAT|AUTH|AUTH_CONFIG|AUTHORIZATION|JWT|COOKIE|CREDS)$|_PWD$|^(BW|OP)_SESSION/;
/** `TOKEN_TTL` and `PASSWORD_MIN_LENGTH` are settings about a secret. */
const NAMES_A_SETTING =
  /_(UR[LI]|ENDPOINT|HOST|PORT|NAME|TYPE|MODE|ENABLED|TTL|TIMEOUT|EXPIRY|LIMIT|LENGTH|COUNT|PROVIDER|BACKEND)$/;
/** Whoever knows such an address can post to it. */
const NAMES_A_WEBHOOK = /WEBHOOK(_URL)?$/;
const NAMES_HEADERS = /(^|_)HEADERS?$/;

/** The first group of each is the secret. */
const SECRETS_IN_A_VALUE = [
  /(?:^|[\s="':])((?:sk-|[rs]k_live_|gh[opsur]_|github_pat_|glpat-|xox[abeprs]-|npm_|hf_|pypi-|AIza)(?=[\w-]*\d)[\w-]{20,})/g,
  /\b((?:AKIA|ASIA)[A-Z\d]{16})\b/g,
  /\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)/g,
  /\bauthorization["']?\s*[:=]\s*["']?(?:\w+(?: |%20))?([\w.~+/=-]{8,})/gi,
  /(?:password|;\s*pwd|token|secret|api[-_]?key|accountkey|accesskey|[?&]sig)(?:=|": ?")([^\s"'&;,$]{4,})/gi,
  /:\/\/([\w-]{20,})@/g,
];
const URL_LOGIN = /:\/\/([^\s/:@]*):([^\s/]+)@/g;
const HEADER_VALUE = /[:=]\s*(?:(?:bearer|basic)(?: |%20))?([\w.~+/=-]{16,})/gi;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY/;
const KEY_LINE = /[A-Za-z\d+/]{40,}={0,2}/g;

/** What development set-ups use. It also stands in their code, where masking it would garble the agent's work. */
const PLACEHOLDER =
  /^(?=.{0,31}$)([-_.! \d]|true|false|none|my|your|not|a|the|change|me|dev|development|local|test|dummy|fake|example|admin|root|user|guest|postgres|mysql|redis|minio|pass|word|secret|token|api|key|here)*$/i;

function groupsOf(pattern: RegExp, value: string): string[] {
  return [...value.matchAll(pattern)].map(([whole, group = whole]) => group);
}

function isPath(value: string): boolean {
  // A key in base64 may begin with a slash too, but it has no dot.
  return /^(~|\.{1,2})[\\/]/.test(value) || (isAbsolute(value) && (value.includes('.') || existsSync(value)));
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The passwords of the URLs in a text, in each form in which a program may print them. */
export function passwordsIn(text: string): string[] {
  return [...text.matchAll(URL_LOGIN)].flatMap(([, user = '', password = '']) => {
    if (password === user || PLACEHOLDER.test(password)) return [];
    // With its user, even a password that is too short to be masked alone is no ordinary text.
    const basic = Buffer.from(decoded(`${user}:${password}`)).toString('base64');
    return [password, decoded(password), `${user}:${password}`, basic];
  });
}

/** Null for a variable that is no credential. Otherwise the parts of its value to scrub, which may be none. */
export function secretsOfVariable(name: string, value: string): string[] | null {
  const upper = name.toUpperCase();
  const isWhole = NAMES_A_WEBHOOK.test(upper) || (NAMES_A_SECRET.test(upper) && !NAMES_A_SETTING.test(upper));
  const isHeaders = NAMES_HEADERS.test(upper);
  const parts = [
    ...SECRETS_IN_A_VALUE.flatMap((pattern) => groupsOf(pattern, value)),
    ...(isHeaders ? groupsOf(HEADER_VALUE, value) : []),
    ...(PRIVATE_KEY.test(value) ? groupsOf(KEY_LINE, value) : []),
  ].filter((part) => !isPath(part));
  if (!isWhole && !isHeaders && parts.length === 0 && value.search(URL_LOGIN) === -1) return null;
  const secrets = [...(isWhole && !isPath(value) ? [value] : []), ...parts];
  return [...secrets.filter((secret) => !PLACEHOLDER.test(secret)), ...passwordsIn(value)];
}
