import { type Env, homeOf } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import type { Runtime } from '../sessions/runtime.ts';
import type { Session } from '../sessions/session.ts';
import { loadConfig } from '../store/config.ts';
import { accessFor } from '../zcode/providers/choose.ts';

const withKnownKeys = new WeakSet<Session>();

/** A host that has started since the dispatch knows none of the secrets that the work or its checks could show. */
export async function learnSecrets({ dataDir, secrets }: Runtime, session: Session, env: Env): Promise<void> {
  const { entry } = session;
  const config = loadConfig(dataDir, homeOf(env));
  secrets.add(
    config.review.jev.apiKey,
    ...agentEnv(env, { cwd: entry.cwd, passEnv: config.passEnv }).secrets,
  );
  if (withKnownKeys.has(session)) return;
  // Judging needs no model, so it goes on for someone who has signed out.
  secrets.add(...((await accessFor(env, config, entry).catch(() => null))?.secrets ?? []));
  withKnownKeys.add(session);
}
