import { isUtf8 } from 'node:buffer';
import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { ExecutorError, errnoOf, messageOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { spelledAsInZcode } from '../../contract/tools.ts';
import { expandHome, ownDirsOf } from '../../shared/paths.ts';

export const DEFAULT_REVIEW_THOUGHT = 'low';

const count = z.int().positive();
const name = z.string().trim().min(1);
const host = name
  .toLowerCase()
  .regex(
    /^(\*\.(?=[^.]+\.))?[a-z0-9_-]+(\.[a-z0-9_-]+)*(:\d{1,5})?$/,
    'expected a host such as example.com, *.example.com or example.com:8443, with no scheme or path',
  );

function schemaFor(dataDir: string, home: string) {
  const folder = name
    .transform((path) => expandHome(path, home))
    .refine(isAbsolute, 'expected an absolute path, or ~/…');
  const folders = z.array(folder);
  const limits = {
    enabled: z.boolean().optional(),
    hosts: z.array(host).optional(),
    read: folders.optional(),
    write: folders.optional(),
    localPorts: z.boolean().optional(),
  };
  const project = z.strictObject({ ...limits, unconfined: z.array(name).optional() });
  return z.strictObject({
    allowedRoots: folders.default(ownDirsOf(dataDir).map((folder) => join(folder, 'worktrees'))),
    trustedProjects: folders.default([]),
    waitTimeoutSec: count.default(3600),
    checkTimeoutSec: count.default(1800),
    maxRunning: count.default(4),
    backgroundWaitSec: z.int().nonnegative().default(30),
    preferredProvider: name.optional(),
    tiers: z.strictObject({ fast: name.optional(), strong: name.optional() }).default({}),
    passEnv: z.array(name.regex(/^[^\s=*$]+$/, "expected a variable's name, such as NPM_TOKEN")).default([]),
    extraTools: z.array(name.transform(spelledAsInZcode)).default([]),
    environment: z.array(z.string()).default([]),
    sensitive: z.array(z.string()).default([]),
    sandbox: z.strictObject({ ...limits, projects: z.record(folder, project).optional() }).default({}),
    review: z
      .strictObject({
        enabled: z.boolean().default(true),
        model: name.optional(),
        thought: name.toLowerCase().default(DEFAULT_REVIEW_THOUGHT),
        timeoutMs: count.default(60_000),
        fastMaxTokens: count.default(300),
        slowMaxTokens: count.default(2000),
        jev: z
          .strictObject({
            apiKey: z
              .string()
              .transform((key) => (key.trim() ? key : undefined))
              .optional(),
            model: name.default('jev-1.13.0'),
            proxy: z.url({ protocol: /^https?$/, error: 'expected an http:// or https:// URL' }).optional(),
          })
          .prefault({}),
      })
      .prefault({}),
  });
}

export type Config = z.infer<ReturnType<typeof schemaFor>>;

const schemas = new Map<string, ReturnType<typeof schemaFor>>();

function broken(path: string, problem: Message): ExecutorError {
  return new ExecutorError('config', say('config-broken', { path, problem }));
}

function describeIssue(issue: z.core.$ZodIssue): Message {
  const path = z.core.toDotPath(issue.path);
  if (issue.code !== 'unrecognized_keys')
    return say('config-bad-value', { key: path || say('config-whole-file'), expected: issue.message });
  return say('config-unknown-key', {
    keys: issue.keys.map((key) => `"${path ? `${path}.` : ''}${key}"`).join(', '),
  });
}

function parseJson(path: string, bytes: Buffer): unknown {
  if (!isUtf8(bytes) || bytes.includes(0)) throw broken(path, say('config-not-utf8'));
  const text = new TextDecoder().decode(bytes);
  try {
    return JSON.parse(text.trim() === '' ? '{}' : text);
  } catch (error) {
    // The engine's message can quote the text around the fault, which may be a key.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = text.slice(0, Number(position)).split('\n').length;
    throw broken(path, position ? say('config-not-json-at', { line }) : say('config-not-json'));
  }
}

/** Checks and reads through one descriptor, so that the file cannot be swapped in between. */
function readOwnerOnly(path: string): Buffer {
  const refusal = new ExecutorError('config', say('config-shared', { path }));
  let descriptor: number;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW);
  } catch {
    throw refusal;
  }
  try {
    const stats = fstatSync(descriptor);
    const shared = process.getuid && (stats.uid !== process.getuid() || (stats.mode & 0o177) !== 0);
    if (!stats.isFile() || shared) throw refusal;
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function configPathOf(dataDir: string): string {
  return join(dataDir, 'config.json');
}

/** Reads `config.json` afresh. The result can hold the Jev key: never store or print it. */
export function loadConfig(dataDir: string, home: string): Config {
  const path = configPathOf(dataDir);
  const schema = schemas.get(`${dataDir}\0${home}`) ?? schemaFor(dataDir, home);
  schemas.set(`${dataDir}\0${home}`, schema);
  const parse = (bytes: Buffer): Config => {
    const parsed = schema.safeParse(parseJson(path, bytes));
    if (!parsed.success)
      throw broken(
        path,
        parsed.error.issues
          .map(describeIssue)
          .reduce((first, second) => say('config-problems', { first, second })),
      );
    return parsed.data;
  };
  let bytes = Buffer.alloc(0);
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (errnoOf(error) !== 'ENOENT')
      throw broken(path, say('config-unreadable', { errno: String(errnoOf(error)) }));
  }
  const config = parse(bytes);
  return config.review.jev.apiKey ? parse(readOwnerOnly(path)) : config;
}
