import type { ReactNode } from 'react';
import type { TimelineEntry } from '../../contract/sessions.ts';
import { factLine, formatMoment } from '../i18n/format.ts';
import { t, tWord, word } from '../i18n/translate.ts';
import { baseName } from '../state/sessions.ts';
import { Icon, type IconProps, type Tone } from '../ui/icon.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { OutcomeIcon } from '../ui/outcome.tsx';

type ToolEntry = Extract<TimelineEntry, { kind: 'tool' }>;

const TOOL_ICONS: Record<ToolEntry['state'], IconProps> = {
  running: { name: 'spinner', tone: 'accent' },
  ok: { name: 'check', tone: 'quiet' },
  failed: { name: 'close', tone: 'bad' },
  denied: { name: 'stopped', tone: 'bad' },
};

function Verdict({ tone, word, detail }: { tone: Tone; word: string; detail?: string }): ReactNode {
  return (
    <p className="meta prose">
      <span data-tone={tone}>{word}</span>
      {detail && ` · ${detail}`}
    </p>
  );
}

function ToolCall({ entry }: { entry: ToolEntry }): ReactNode {
  const { gate, answer } = entry;
  const allowed = gate?.decision === 'allow';
  return (
    <div className="entry">
      <Icon {...TOOL_ICONS[entry.state]} label={t(`timeline.${entry.state}`)} />
      <div className="grow">
        <p className="prose">
          <strong>{entry.toolName}</strong> <code>{entry.summary}</code>
        </p>
        {gate && (
          <Verdict
            tone={allowed ? 'good' : 'warn'}
            word={t(allowed ? 'timeline.allowed' : 'timeline.asked')}
            detail={factLine(tWord('stage', gate.stage), word(gate.reason), gate.ruleId)}
          />
        )}
        {answer && (
          <Verdict
            tone={answer.action === 'deny' ? 'bad' : 'good'}
            word={t(`timeline.${answer.action}`)}
            detail={factLine(answer.by === 'cli' && t('timeline.byCli'), answer.detail)}
          />
        )}
        {entry.ungated && <Verdict tone="bad" word={t('timeline.ungated')} />}
      </div>
    </div>
  );
}

function Sent({ label, at, text }: { label: string; at: string | null; text: string }): ReactNode {
  return (
    <div className="entry">
      <div className="sent grow">
        <p className="line">
          <span className="meta grow clip">{label}</span>
          <span className="time">{at && formatMoment(at)}</span>
        </p>
        <p className="prose">{text}</p>
      </div>
    </div>
  );
}

export function TimelineRow({ entry }: { entry: TimelineEntry }): ReactNode {
  switch (entry.kind) {
    case 'tool':
      return <ToolCall entry={entry} />;
    case 'dispatch': {
      const label = t(entry.resumed ? 'timeline.resumed' : 'timeline.dispatch');
      return (
        <Sent at={entry.at} text={entry.text} label={factLine(label, entry.task && baseName(entry.task))} />
      );
    }
    case 'steer':
      return <Sent label={t('timeline.steer')} at={entry.at} text={entry.text} />;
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
          <OutcomeIcon outcome={entry.outcome} />
          <div className="grow">
            <strong>{tWord('outcome', entry.outcome)}</strong>
            {entry.reason && <p className="meta prose">{word(entry.reason)}</p>}
          </div>
          <span className="time">{entry.at && formatMoment(entry.at)}</span>
        </div>
      );
    case 'note':
      return (
        <p className="entry note meta prose">{factLine(tWord('note', entry.event), word(entry.detail))}</p>
      );
  }
}
