import type { ReactNode } from 'react';
import { create } from 'zustand';
import { saidOf } from '../../contract/errors.ts';
import type { LiveLine, LiveResult } from '../../contract/live-check.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { t, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { CodeBlock } from '../ui/scroll-box.tsx';
import { Section } from '../ui/section.tsx';
import { CheckRow } from './check-row.tsx';
import type { Finding } from './checks.ts';

type Progress =
  | { state: 'idle' | 'running' }
  | { state: 'ended'; result: LiveResult }
  | { state: 'refused'; error: Message };

// It takes minutes and is paid for, so it outlives a change of view.
const useLiveCheck = create<Progress>(() => ({ state: 'idle' }));

function start(): void {
  useLiveCheck.setState({ state: 'running' }, true);
  callHost('doctorLive', {}).then(
    (result) => useLiveCheck.setState({ state: 'ended', result }, true),
    (error) => useLiveCheck.setState({ state: 'refused', error: saidOf(error) }, true),
  );
}

const STATUS: Record<LiveLine['state'], Finding['status']> = {
  pass: 'ok',
  fail: 'failed',
  inconclusive: 'warning',
  skipped: 'skipped',
};

function Result({ report, causes }: LiveResult): ReactNode {
  // As `doctor --live --json` prints it.
  const json = JSON.stringify(report, (_, value) => (value?.code && value.params ? value.text : value), 2);
  return (
    <>
      <ErrorNote message={causes.map(word).join('\n')} />
      <ul className="group">
        {report.lines.map(({ id, assumption, state, detail }) => (
          <CheckRow
            key={id}
            title={word(assumption)}
            finding={{ status: STATUS[state], summary: '', details: [detail] }}
          />
        ))}
      </ul>
      <details className="report">
        <summary className="meta">{t('live.report')}</summary>
        <CodeBlock label={t('live.report')} text={json} />
      </details>
    </>
  );
}

export function LiveCheck(): ReactNode {
  const check = useLiveCheck();
  const running = check.state === 'running';
  return (
    <Section title={t('live.title')}>
      <div className="card">
        <p className="why">{word(say('live-spends-quota'))}</p>
        <div className="actions">
          <p className="line meta grow" role="status">
            {running && <Icon name="spinner" tone="accent" />}
            {running && t('live.running')}
            {check.state === 'ended' && t(check.result.report.ok ? 'live.passed' : 'live.failed')}
          </p>
          <Button blocked={running} onPress={start}>
            {t('live.start')}
          </Button>
        </div>
      </div>
      {check.state === 'refused' && <ErrorNote message={check.error} />}
      {check.state === 'ended' && <Result {...check.result} />}
    </Section>
  );
}
