import type { FundingPort } from '../funding/funding-port.ts';
import type { SessionFunding } from '../funding/session-funding.ts';
import type { NewEvent } from '../journal/events.ts';
import type { Journal } from '../journal/journal.ts';
import type { DispatchStatus } from './dispatch.ts';
import type { Runtime } from './runtime.ts';
import type { SessionFiles } from './session-files.ts';
import type { DispatchPort } from './session-port.ts';

// Cuts, from a session's parts, the little that each of its collaborators may touch.

type PassedOn = 'requests' | 'work' | 'place' | 'readTask' | 'subscribe' | 'prepare' | 'changed';

interface Owner extends Pick<DispatchPort, PassedOn> {
  readonly queue: readonly DispatchStatus[];
  readonly funding: SessionFunding;
  readonly isInRound: boolean;
  tryRecord(event: NewEvent): void;
}

interface Parts {
  runtime: Runtime;
  files: SessionFiles;
  journal: Journal;
}

export function fundingPortOf(session: Owner, { runtime, files, journal }: Parts): FundingPort {
  return {
    entry: files.entry,
    folder: files.folder,
    secrets: runtime.secrets,
    currentPayment: () => session.queue[0]?.item.payment ?? null,
    lastDispatchId: () => journal.view.last?.dispatchId ?? null,
    modelAccess: async (env) => (await session.prepare(env)).access,
    note: (event) => session.tryRecord(event),
    tolerate: (what, action) => files.tolerate(what, action),
    changed: () => session.changed(),
  };
}

export function dispatchPortOf(session: Owner, { runtime, files, journal }: Parts): DispatchPort {
  const { dataDir, socketPath, secrets, launcher, sandbox } = runtime;
  return {
    get entry() {
      return files.entry;
    },
    dataDir,
    socketPath,
    secrets,
    sandbox,
    journal,
    requests: session.requests,
    work: session.work,
    place: session.place,
    needsPlace: () => session.isInRound,
    startZcode: (launch) => launcher.start(launch),
    readTask: (sha256) => session.readTask(sha256),
    rememberConversation: (conversation) => files.updateEntry(conversation),
    subscribe: (listener) => session.subscribe(listener),
    prepare: (env) => session.prepare(env),
    fundingFor: (payment, env) => session.funding.fundingFor(payment, env),
    noteDiagnostic: (text) => files.folder.appendDiagnostic(text),
    storeResult(item, result) {
      journal.record({ type: 'executor.result', outcome: result.outcome, reason: result.reason, result });
      files.afterResult(item, journal.view.last);
    },
    changed: () => session.changed(),
  };
}
