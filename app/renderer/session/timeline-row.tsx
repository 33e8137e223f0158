import type { ReactNode } from 'react';
import type { SessionSnapshot, TimelineEntry } from '../../contract/sessions.ts';
import { factLine, formatMoment } from '../i18n/format.ts';
import { t, tWord, word } from '../i18n/translate.ts';
import { useDraft } from '../state/drafts.ts';
import { baseName } from '../state/sessions.ts';
import { useQuery } from '../state/use-query.ts';
import { Icon } from '../ui/icon.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { endingOf, OutcomeIcon } from '../ui/outcome.tsx';
import { CodeBlock } from '../ui/scroll-box.tsx';
import { ToolRow } from './tool-row.tsx';

/** Notes whose reason is a sentence that needs no label. */
const SAID_WHOLE = ['task', 'refused'];

/** What a closed row shows of a message. */
const OPENING = /^(?:[^\n]{0,120}\n?){0,4}/u;

interface SentProps {
  id: string;
  label: string;
  entry: Extract<TimelineEntry, { kind: 'dispatch' | 'steer' }>;
}

function Sent({ id, label, entry: { key, at, text, hasTask } }: SentProps): ReactNode {
  const [open, setOpen] = useDraft(`row:${id}:${key}`, false);
  const { data, error } = useQuery('rowDetail', open && hasTask ? { id, key } : null);
  const opening = OPENING.exec(text)?.[0] ?? '';
  const isLong = opening.length < text.length;
  const head = (
    <>
      <span className="meta grow clip">{label}</span>
      <span className="time">{at && formatMoment(at)}</span>
    </>
  );
  return (
    <div className="entry">
      <div className="sent grow">
        {isLong || hasTask ? (
          <button
            type="button"
            className="disclosure row-head"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            {head}
            <Icon name="chevron" tone="quiet" />
          </button>
        ) : (
          <p className="line">{head}</p>
        )}
        <p className="prose">{open || !isLong ? text : `${opening.trimEnd()} …`}</p>
        <ErrorNote message={error} />
        {data && <CodeBlock label={t('timeline.taskText')} text={data.taskText ?? t('timeline.taskGone')} />}
      </div>
    </div>
  );
}

export function TimelineRow({
  session,
  entry,
}: {
  session: SessionSnapshot;
  entry: TimelineEntry;
}): ReactNode {
  switch (entry.kind) {
    case 'tool':
      return <ToolRow session={session} entry={entry} />;
    case 'dispatch': {
      const label = t(entry.resumed ? 'timeline.resumed' : 'timeline.dispatch');
      return (
        <Sent id={session.id} entry={entry} label={factLine(label, entry.task && baseName(entry.task))} />
      );
    }
    case 'steer':
      return <Sent id={session.id} entry={entry} label={t('timeline.steer')} />;
    case 'message':
      return (
        <div className="entry">
          <Icon name="message" tone="quiet" />
          <Markdown text={entry.markdown} />
        </div>
      );
    case 'result':
      return (
        <div className="entry result">
          <OutcomeIcon outcome={endingOf(entry.outcome, entry.unclearedEdits)} />
          <div className="grow">
            <strong>{tWord('outcome', endingOf(entry.outcome, entry.unclearedEdits))}</strong>
            {entry.reason && <p className="meta prose">{word(entry.reason)}</p>}
          </div>
          <span className="time">{entry.at && formatMoment(entry.at)}</span>
        </div>
      );
    case 'note':
      return (
        <p className="entry note meta prose">
          {factLine(!SAID_WHOLE.includes(entry.event) && tWord('note', entry.event), word(entry.reason))}
        </p>
      );
  }
}
