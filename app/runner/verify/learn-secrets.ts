import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import { type Env, homeOf } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import { secretsOfVariable } from '../base/env-credentials.ts';
import type { Runtime } from '../sessions/runtime.ts';
import type { Session } from '../sessions/session.ts';
import { originOf } from '../sessions/task-origin.ts';
import { loadConfig } from '../store/config.ts';
import { ignoredFilesToCopy } from '../workspace/clone.ts';
import { openProject, type Project } from '../workspace/project.ts';
import { accessFor } from '../zcode/providers/choose.ts';

const withKnownKeys = new WeakSet<Session>();
const ENV_FILE = /^\.env(\.|$)|\.env$/;

/** The ignored files that a task gets copies of often hold credentials. */
async function secretsInPrivateFiles(project: Project): Promise<string[]> {
  const files = (await ignoredFilesToCopy(project)).filter((path) => ENV_FILE.test(basename(path)));
  // One may be a link that leads nowhere.
  const texts = await Promise.all(
    files.map((path) => readFile(join(project.topLevel, path), 'utf8').catch(() => '')),
  );
  return texts
    .flatMap((text) => Object.entries(parseEnv(text)))
    .flatMap(([name, value = '']) => secretsOfVariable(name, value) ?? []);
}

/** A host that has started since the dispatch knows none of the secrets that the work or its checks could show. */
export async function learnSecrets(
  { dataDir, secrets }: Runtime,
  session: Session,
  env: Env,
  project?: Project,
): Promise<void> {
  const { entry } = session;
  const config = loadConfig(dataDir, homeOf(env));
  secrets.add(
    config.review.jev.apiKey,
    ...agentEnv(env, { cwd: entry.cwd, passEnv: config.passEnv }).secrets,
  );
  if (project) secrets.add(...(await secretsInPrivateFiles(project)));
  if (withKnownKeys.has(session)) return;
  // A diff is still shown when the checkout has been moved.
  if (entry.task && !project)
    secrets.add(...(await openProject(originOf(entry), env).then(secretsInPrivateFiles, () => [])));
  // Judging needs no model, so it goes on for someone who has signed out.
  secrets.add(...((await accessFor(env, config, entry).catch(() => null))?.secrets ?? []));
  withKnownKeys.add(session);
}
