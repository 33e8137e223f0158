import { say } from '../../contract/say.ts';
import type { Enclosure } from '../sandbox/enclosure.ts';
import type { AttemptControl } from './attempt-control.ts';
import { foldersOf, type Prepared } from './prepare.ts';
import type { AttemptPort } from './session-port.ts';

/** The sandboxes for one attempt, not yet probed. Null with the sandbox off. */
export function enclose(
  { entry, journal, sandbox }: AttemptPort,
  { env, config }: Prepared,
  control: AttemptControl,
): Promise<Enclosure | null> {
  const { checkout, project } = foldersOf(entry, env);
  return sandbox.enclose(
    { project, env, config },
    { checkout, read: journal.view.taskFiles },
    {
      askAbout: (address) => control.hosts.mayConnect(address),
      onRefused(refusals) {
        for (const { kind, what } of refusals)
          journal.record({ type: 'executor.refused', reason: say(`sandbox-refused-${kind}`, { what }) });
      },
    },
  );
}

/** Forgets a conversation that began unconfined, so that the next one takes the sandbox's shell. */
export function leaveOldShell(session: AttemptPort, control: AttemptControl): void {
  if (!session.entry.sessionId || session.entry.alwaysConfined) return;
  session.rememberConversation({ sessionId: null, alwaysConfined: false });
  control.warn(say('sandbox-new-conversation'));
}
