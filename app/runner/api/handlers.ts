import type { Method } from '../../contract/api.ts';
import { ExecutorError } from '../../contract/errors.ts';
import { homeOf } from '../../shared/paths.ts';
import { doctor } from '../doctor/doctor.ts';
import { snapshotOf, statusOf } from '../sessions/snapshot.ts';
import { loadConfig } from '../store/config.ts';
import { listModels } from '../zcode/providers/listing.ts';
import { answer, approve, deny } from './answers.ts';
import type { Handler } from './context.ts';
import { log, timeline } from './history.ts';
import { doctorOffPeak, quota } from './offpeak.ts';
import { create, list, recent, remove } from './registry.ts';
import { cancel, resume, send } from './send.ts';
import { changes, recordVerify, verifyPlan } from './verify.ts';
import { wait } from './wait.ts';
import { watch } from './watch.ts';

const quit: Handler<'quit'> = async ({ sessions, worktrees, stopHost }, { force }) => {
  const busy = sessions.unfinished.filter((session) => session.isBusy).map(({ entry }) => entry.id);
  if (!force && (busy.length > 0 || worktrees.isHeld)) {
    throw new ExecutorError(
      'busy',
      `The host is busy with ${busy.join(', ') || 'a send'}. Wait for that or cancel it, or interrupt it with \`zcode-executor quit --force\`.`,
    );
  }
  await stopHost();
  return { pid: process.pid, interrupted: busy };
};

const models: Handler<'models'> = async ({ envs, dataDir }, _params, caller) => {
  const env = await envs.of(caller);
  return listModels(env, loadConfig(dataDir, homeOf(env)));
};

export const HANDLERS: { [M in Method]: Handler<M> } = {
  hello: ({ info, sessions }) => ({ ...info, busy: sessions.isBusy }),
  quit,
  showPanel: ({ host }) => ({ shown: host.showPanel() }),
  doctor,
  doctorOffPeak,
  quota,
  models,
  list,
  recent,
  create,
  remove,
  send,
  resume,
  wait,
  cancel,
  approve,
  deny,
  answer,
  status: ({ sessions }, { id, tools }) => statusOf(sessions.get(id), tools),
  snapshot: ({ sessions }, { id }) => snapshotOf(sessions.get(id)),
  watch,
  log,
  timeline,
  changes,
  verifyPlan,
  recordVerify,
};
