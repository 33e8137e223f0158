import { type ReactNode, type UIEvent, useRef } from 'react';
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { Empty, ErrorNote } from '../ui/notes.tsx';
import { TimelineRow } from './timeline-row.tsx';
import { useTimeline } from './use-timeline.ts';

const NEAR_PX = 24;

export function Timeline({ session }: { session: SessionSnapshot }): ReactNode {
  const { timeline, error, loadOlder } = useTimeline(session);
  const list = useRef<VirtuosoHandle>(null);
  // The list's own following goes on for a second after each new row, and would pull back a reader who has left.
  const reader = useRef({ follows: true, top: 0 });

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent): void {
    const { follows, top } = reader.current;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_PX;
    reader.current = { follows: isAtEnd || (follows && scrollTop >= top), top: scrollTop };
    if (scrollTop < NEAR_PX && !isAtEnd) loadOlder();
  }

  return (
    <>
      <ErrorNote message={error} />
      {timeline?.entries.length === 0 && (
        <Empty icon="clock" title={t('timeline.empty')} hint={t('timeline.emptyHint')} />
      )}
      {timeline && timeline.entries.length > 0 && (
        <Virtuoso
          ref={list}
          className="timeline"
          role="group"
          aria-label={t('session.timeline')}
          data={timeline.entries}
          firstItemIndex={timeline.firstIndex}
          defaultItemHeight={44}
          increaseViewportBy={300}
          totalListHeightChanged={() =>
            requestAnimationFrame(() => reader.current.follows && list.current?.scrollTo({ top: 1e9 }))
          }
          onScroll={onScroll}
          // Whoever opens a row wants to read it.
          onClick={({ target }) => {
            if (target instanceof Element && target.closest('button')) reader.current.follows = false;
          }}
          computeItemKey={(_, entry) => entry.key}
          itemContent={(_, entry) => <TimelineRow session={session} entry={entry} />}
        />
      )}
    </>
  );
}
