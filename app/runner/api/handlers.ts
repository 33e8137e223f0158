import type { Method } from '../../contract/api.ts';
import { ExecutorError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { homeOf } from '../../shared/paths.ts';
import { snapshotOf, statusOf } from '../sessions/snapshot.ts';
import { loadConfig } from '../store/config.ts';
import { listModels } from '../zcode/providers/listing.ts';
import { answer, approve, deny } from './answers.ts';
import type { Handler } from './context.ts';
import { log, reply, rowDetail, timeline } from './history.ts';
import { list } from './list.ts';
import { doctorOffPeak, quota } from './offpeak.ts';
import { recent } from './recent.ts';
import { create } from './registry.ts';
import { prune, remove } from './remove.ts';
import { replacedFile } from './replaced-file.ts';
import { cancel, resume, resumeAll, send, settleTickets } from './send.ts';
import { discard, land, rework, run } from './tasks.ts';
import { checkOutput, diff, filePatch, recheck, rechecked, verify } from './verify.ts';
import { wait } from './wait.ts';
import { watch } from './watch.ts';

const quit: Handler<'quit'> = async ({ sessions, worktrees, stopHost }, { force }) => {
  const busy = sessions.unfinished.filter((session) => session.isBusy).map(({ entry }) => entry.id);
  if (!force && (busy.length > 0 || worktrees.isHeld))
    throw new ExecutorError('busy', say('host-busy', { work: busy.join(', ') || 'a send' }));
  // A verify is cancelled, and leaves nothing to resume.
  const interrupted = busy.filter((id) => !sessions.get(id).verifying);
  await stopHost();
  return { pid: process.pid, interrupted };
};

const models: Handler<'models'> = async ({ envs, dataDir }, _params, caller) => {
  const env = await envs.of(caller);
  return listModels(env, loadConfig(dataDir, homeOf(env)));
};

const doctorLive: Handler<'doctorLive'> = async ({ envs, stopping, checkLive }, _params, caller) => {
  const announce = (doing: Message): void => void caller.push({ doing });
  return checkLive(await envs.of(caller), AbortSignal.any([caller.signal, stopping]), announce);
};

/** The health checks stand beside this folder, and the runner adds theirs. */
export const HANDLERS = {
  hello: ({ info, sessions }) => ({ ...info, busy: sessions.isBusy }),
  quit,
  showPanel: ({ host }) => ({ shown: host.showPanel() }),
  doctorLive,
  doctorOffPeak,
  quota,
  models,
  list,
  recent,
  create,
  remove,
  run,
  rework,
  land,
  discard,
  prune,
  send,
  resume,
  resumeAll,
  wait,
  cancel,
  approve,
  deny,
  answer,
  status: async (context, { id, tools }) => statusOf(await rechecked(context, id), tools),
  snapshot: async (context, { id }) => snapshotOf(await rechecked(context, id)),
  watch,
  log,
  timeline,
  rowDetail,
  reply,
  replacedFile,
  settleTickets,
  verify,
  recheck,
  checkOutput,
  diff,
  filePatch,
} satisfies { [M in Method]?: Handler<M> };
