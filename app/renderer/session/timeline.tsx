import type { ReactNode } from 'react';
import { Virtuoso } from 'react-virtuoso';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { Empty, ErrorNote } from '../ui/notes.tsx';
import { TimelineRow } from './timeline-row.tsx';
import { useTimeline } from './use-timeline.ts';

export function Timeline({ session }: { session: SessionSnapshot }): ReactNode {
  const { timeline, error, loadOlder } = useTimeline(session);
  return (
    <>
      <ErrorNote message={error} />
      {timeline?.entries.length === 0 && (
        <Empty icon="clock" title={t('timeline.empty')} hint={t('timeline.emptyHint')} />
      )}
      {timeline && timeline.entries.length > 0 && (
        <Virtuoso
          className="timeline"
          role="group"
          aria-label={t('session.timeline')}
          data={timeline.entries}
          firstItemIndex={timeline.firstIndex}
          initialTopMostItemIndex={{ index: 'LAST', align: 'end' }}
          defaultItemHeight={44}
          increaseViewportBy={300}
          followOutput
          startReached={loadOlder}
          computeItemKey={(_, entry) => entry.key}
          itemContent={(_, entry) => <TimelineRow session={session} entry={entry} />}
        />
      )}
    </>
  );
}
