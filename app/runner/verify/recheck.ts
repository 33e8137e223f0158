import { saidOf } from '../../contract/errors.ts';
import type { Env } from '../../shared/paths.ts';
import type { Session } from '../sessions/session.ts';

/** Brings up to date whether a session's work is merged, and whether its verdict still holds. It never rejects. */
export async function recheck(session: Session, envOf: () => Promise<Env>): Promise<void> {
  const { view, work, entry } = session;
  const hasWork = view.work !== null && view.work.all.from !== view.work.all.to;
  if (session.isUnfinished || !(hasWork || view.verify?.tree)) return;
  try {
    const env = await envOf();
    // In their own checkout, what the user does after committing the work is none of the session's.
    const isOver = (await work.noteIfMerged(env)) && !entry.isWorktree;
    if (view.verify && work.isLive && !isOver) await work.look(env);
  } catch (error) {
    if (view.verify && !view.isUnseen) session.tryRecord({ type: 'executor.unseen', reason: saidOf(error) });
  }
}
