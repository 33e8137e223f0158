import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { Landing } from '../../contract/tasks.ts';
import { callHost } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import type { SessionName } from '../state/sessions.ts';

export type LandingNews = { session: SessionName } & (
  | { state: 'refused'; error: Message }
  | { state: 'landed'; landing: Landing; warnings: Message[] }
);

interface Landings {
  /** By task. */
  news: Record<string, LandingNews>;
  land(session: SessionName, message: string, branch: string): Promise<void>;
  forget(id: string): void;
}

const NO_NEWS: Landings['news'] = {};

/** A landing may take minutes, and outlive the card that began it. What came of it is kept here. */
export function useLandings(): Landings {
  const [news, setNews] = useDraft('landings', NO_NEWS);
  const forget = (id: string): void => setNews(({ [id]: _, ...others }) => others);
  async function land({ id, title, repo }: SessionName, message: string, branch: string): Promise<void> {
    const session = { id, title, repo };
    const tell = (latest: LandingNews): void => setNews((before) => ({ ...before, [id]: latest }));
    forget(id);
    try {
      const result = await callHost('land', { id, message, branch: branch || undefined });
      // A conflict or a failed check is the task's own state, and its card tells of it.
      if (result.taskState === 'landed')
        tell({ session, state: 'landed', landing: result, warnings: result.warnings });
    } catch (error) {
      tell({ session, state: 'refused', error: saidOf(error) });
    }
  }
  return { news, land, forget };
}
