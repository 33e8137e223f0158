import { type ReactNode, useMemo } from 'react';
import { escapeAllInvisible } from '../../contract/escape.ts';
import type { SessionSnapshot, TimelineEntry } from '../../contract/sessions.ts';
import { describeInput } from '../diff/call-input.ts';
import { InputView } from '../diff/input-view.tsx';
import { factLine } from '../i18n/format.ts';
import { reasonBeside } from '../i18n/gate.ts';
import { t, tWord } from '../i18n/translate.ts';
import { useDraft } from '../state/drafts.ts';
import { escapeStrings } from '../state/escape-strings.ts';
import { useQuery } from '../state/use-query.ts';
import { Icon, type IconProps, type Tone } from '../ui/icon.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { CodeBlock } from '../ui/scroll-box.tsx';

type ToolEntry = Extract<TimelineEntry, { kind: 'tool' }>;

interface ToolRowProps {
  session: Pick<SessionSnapshot, 'id' | 'cwd'>;
  entry: ToolEntry;
}

const ICONS = {
  waiting: { name: 'clock', tone: 'quiet' },
  running: { name: 'spinner', tone: 'accent' },
  ok: { name: 'check', tone: 'quiet' },
  failed: { name: 'close', tone: 'bad' },
  denied: { name: 'stopped', tone: 'bad' },
  neverRan: { name: 'stopped', tone: 'quiet' },
} as const satisfies Record<string, IconProps>;

function stateOf({ state, started, answer }: ToolEntry): keyof typeof ICONS {
  if (answer?.by === 'cancel' || (state === 'failed' && !started)) return 'neverRan';
  return state === 'running' && !started ? 'waiting' : state;
}

function Remark({ tone, lead, detail }: { tone: Tone; lead: string; detail?: string | null }): ReactNode {
  return (
    <p className="meta prose">
      <span data-tone={tone}>{lead}</span>
      {detail && ` · ${detail}`}
    </p>
  );
}

function Answer({ action, by, detail }: NonNullable<ToolEntry['answer']>): ReactNode {
  if (by === 'cancel') return <Remark tone="quiet" lead={t('timeline.cancelled')} />;
  // Whoever uses the CLI is as likely to be Claude as the person.
  return (
    <Remark tone={action === 'deny' ? 'bad' : 'good'} lead={t(`timeline.${by}.${action}`)} detail={detail} />
  );
}

function Detail({ session, entry }: ToolRowProps): ReactNode {
  const { toolName, key, state, exitCode } = entry;
  const { data, error } = useQuery('rowDetail', { id: session.id, key }, state);
  const input = useMemo(
    () =>
      data?.input &&
      describeInput({ toolName, input: escapeStrings(data.input, escapeAllInvisible) }, session.cwd),
    [data, toolName, session.cwd],
  );
  const output = data?.output;
  return (
    <div className="stack row-detail">
      <ErrorNote message={error} />
      {input && <InputView input={input} />}
      {output?.text && <CodeBlock label={t('timeline.output')} text={output.text} />}
      <p className="meta">
        {factLine(
          data && !input && t('timeline.noInput'),
          exitCode !== null && t('verify.exit', { code: exitCode }),
          !!output?.omitted && t('timeline.omitted', { count: output.omitted }),
        )}
      </p>
    </div>
  );
}

export function ToolRow({ session, entry }: ToolRowProps): ReactNode {
  const { gate, answer, exitCode } = entry;
  // A row that scrolls away is forgotten, and must come back as it was.
  const [open, setOpen] = useDraft(`row:${session.id}:${entry.key}`, false);
  const allowed = gate?.decision === 'allow';
  const state = stateOf(entry);
  return (
    <div className="entry">
      <Icon {...ICONS[state]} label={t(`timeline.${state}`)} />
      <div className="grow">
        <button
          type="button"
          className="disclosure row-head"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <span className="grow">
            <strong>{entry.toolName}</strong> <code>{entry.summary}</code>
          </span>
          {!!exitCode && !open && <span className="time">{t('verify.exit', { code: exitCode })}</span>}
          <Icon name="chevron" tone="quiet" />
        </button>
        {open && <Detail session={session} entry={entry} />}
        {gate && (
          <Remark
            tone={allowed ? 'good' : 'warn'}
            lead={t(allowed ? 'timeline.allowed' : 'timeline.asked')}
            detail={factLine(tWord('stage', gate.stage), reasonBeside(gate))}
          />
        )}
        {answer && <Answer {...answer} />}
        {entry.ungated && <Remark tone="bad" lead={t('timeline.ungated')} />}
      </div>
    </div>
  );
}
