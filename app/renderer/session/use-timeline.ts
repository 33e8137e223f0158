import { useEffect, useRef, useState } from 'react';
import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { SessionSnapshot, TimelinePage } from '../../contract/sessions.ts';
import { callHost } from '../state/bridge.ts';
import { useVisible } from '../state/store.ts';

const NEWEST_PAGE = 200;
const OLDER_PAGE = 1000;

/** The list needs an index for its first row that can count down as older pages arrive. */
const FIRST_INDEX = 1_000_000_000;

export interface LoadedTimeline extends TimelinePage {
  firstIndex: number;
}

/** The newest rows, and all that came since the row `since`, so that they join what is loaded. */
async function readNewest(id: string, since: number | undefined): Promise<TimelinePage> {
  let page = await callHost('timeline', { id, limit: NEWEST_PAGE });
  while (since !== undefined && page.before !== null && page.before > since) {
    const older = await callHost('timeline', { id, before: page.before, limit: OLDER_PAGE });
    page = { entries: [...older.entries, ...page.entries], before: older.before };
  }
  return page;
}

/** Rows change as they complete, so the newest page replaces its overlap. */
function withNewest(loaded: LoadedTimeline | null, page: TimelinePage): LoadedTimeline {
  const [top, firstNew] = [loaded?.entries[0], page.entries[0]];
  if (!loaded || !top || !firstNew) return { ...page, firstIndex: FIRST_INDEX };
  const kept = loaded.entries.filter(({ key }) => key < firstNew.key);
  return { ...loaded, entries: [...kept, ...page.entries.filter(({ key }) => key >= top.key)] };
}

function withOlder(loaded: LoadedTimeline, page: TimelinePage): LoadedTimeline {
  return {
    entries: [...page.entries, ...loaded.entries],
    before: page.before,
    firstIndex: loaded.firstIndex - page.entries.length,
  };
}

/** The end of a session's timeline, kept current with each snapshot, and as much before it as was asked for. */
export function useTimeline(session: SessionSnapshot): {
  timeline: LoadedTimeline | null;
  error: Message | null;
  loadOlder(): void;
} {
  const visible = useVisible();
  const [timeline, setTimeline] = useState<LoadedTimeline | null>(null);
  const [error, setError] = useState<Message | null>(null);
  // One call at a time keeps the pages in order; a snapshot that was replaced meanwhile costs none.
  const calls = useRef(Promise.resolve());
  const askedBefore = useRef<number>(undefined);
  const lastKey = useRef<number>(undefined);

  useEffect(() => {
    if (!visible) return;
    let wanted = true;
    calls.current = calls.current
      .then(async () => {
        if (!wanted) return;
        const page = await readNewest(session.id, lastKey.current);
        lastKey.current = page.entries.at(-1)?.key;
        setTimeline((loaded) => withNewest(loaded, page));
        setError(null);
      })
      .catch((cause) => setError(saidOf(cause)));
    return () => {
      wanted = false;
    };
  }, [session, visible]);

  function loadOlder(): void {
    const before = timeline?.before ?? null;
    if (before === null || before === askedBefore.current) return;
    askedBefore.current = before;
    callHost('timeline', { id: session.id, before, limit: OLDER_PAGE }).then(
      (page) => setTimeline((loaded) => (loaded?.before === before ? withOlder(loaded, page) : loaded)),
      (cause) => {
        askedBefore.current = undefined;
        setError(saidOf(cause));
      },
    );
  }
  return { timeline, error, loadOlder };
}
