import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { errnoOf, SaidError } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import type { OffPeakVerdict } from '../../../contract/offpeak.ts';
import { say } from '../../../contract/say.ts';
import { type Env, homeOf } from '../../../shared/paths.ts';
import { pathSetting } from '../install.ts';

/** Something of ZCode's could not be read. The message never quotes a file, since any of them may hold a key. */
export class CredentialError extends SaidError {
  readonly verdict: OffPeakVerdict;

  constructor(verdict: OffPeakVerdict, message: Message) {
    super(message);
    this.verdict = verdict;
  }
}

export function parseZcodeJson<T>(text: string, schema: z.ZodType<T>, file: string | Message): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new CredentialError('changed', say('zcode-file-not-json', { file }));
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const place = z.core.toDotPath(parsed.error.issues[0]?.path ?? []) || say('zcode-file-top');
  throw new CredentialError('changed', say('zcode-file-shape', { file, place }));
}

/** Returns null when the file is absent or blank. */
export function readZcodeJson<T>(path: string, schema: z.ZodType<T>): T | null {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return null;
    throw new CredentialError(
      'unavailable',
      say('zcode-file-unreadable', { path, errno: String(errnoOf(error)) }),
    );
  }
  return text.trim() === '' ? null : parseZcodeJson(text, schema, path);
}

const Settings = z.object({ dataBaseDir: z.string().trim().optional() });

/** Null also for a file that cannot be read: ZCode then runs on its defaults too. */
export function readZcodeSettings<T>(path: string, schema: z.ZodType<T>): T | null {
  try {
    return readZcodeJson(path, schema);
  } catch {
    return null;
  }
}

export function appSettingsPath(home: string): string {
  return join(home, '.zcode', 'v2', 'setting.json');
}

export function cliSettingsPath(home: string): string {
  return join(home, '.zcode', 'cli', 'config.json');
}

export interface ZcodeFiles {
  credentials: string;
  personal: string;
  legacy: string;
}

export function zcodeFilesOf(env: Env): ZcodeFiles {
  const home = homeOf(env);
  const moved = readZcodeSettings(appSettingsPath(home), Settings)?.dataBaseDir;
  const folder = resolve(moved || pathSetting(env, 'ZCODE_DATA_BASE_DIR') || home, '.zcode', 'v2');
  return {
    credentials: join(folder, 'credentials.json'),
    personal: join(folder, 'provider_config.json'),
    legacy: pathSetting(env, 'ZCODE_CONFIG_PATH') ?? join(folder, 'config.json'),
  };
}
