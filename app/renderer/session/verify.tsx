import type { ReactNode } from 'react';
import { sayFinding } from '../../contract/say-finding.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import type { CheckResult } from '../../contract/verdict.ts';
import { LineCounts } from '../diff/file-name.tsx';
import { factLine, formatDuration, formatMoment } from '../i18n/format.ts';
import { t, word } from '../i18n/translate.ts';
import { Icon } from '../ui/icon.tsx';
import { Empty } from '../ui/notes.tsx';
import { OutcomeIcon } from '../ui/outcome.tsx';
import { CodeBlock, ScrollBox } from '../ui/scroll-box.tsx';
import { Section } from '../ui/section.tsx';

function Check({ command, exitCode, durationMs, tail }: CheckResult): ReactNode {
  const passed = exitCode === 0;
  const ending = exitCode === null ? t('verify.killed') : t('verify.exit', { code: exitCode });
  return (
    <li className="item stack">
      <div className="line">
        {passed ? (
          <Icon name="check" tone="good" label={t('timeline.ok')} />
        ) : (
          <Icon name="close" tone="bad" />
        )}
        <code className="grow prose">{command}</code>
        <span className="time">{factLine(!passed && ending, formatDuration(durationMs))}</span>
      </div>
      {tail && <CodeBlock label={t('verify.output', { command })} text={tail} />}
    </li>
  );
}

export function Verify({ session: { id, verify } }: { session: SessionSnapshot }): ReactNode {
  if (!verify)
    return (
      <Empty icon="shield" title={t('verify.none')} hint={t('verify.noneHint')}>
        <code className="command">zcode-executor verify {id}</code>
      </Empty>
    );
  return (
    <ScrollBox className="scroller" label={t('session.verify')}>
      <div className="page">
        <div className="verdict" data-tone={verify.ok ? 'good' : 'bad'}>
          <OutcomeIcon outcome={verify.ok ? 'done' : 'failed'} />
          <div className="grow">
            <h2>{t(verify.ok ? 'verify.passed' : 'verify.failed')}</h2>
            {verify.ok && <p>{t('verify.passedHint')}</p>}
            {verify.findings.map((finding) => (
              <p key={sayFinding(finding).text}>{word(sayFinding(finding))}</p>
            ))}
          </div>
          <span className="time">{formatMoment(verify.at)}</span>
        </div>
        {verify.checks.length > 0 && (
          <Section title={t('verify.checks')}>
            <ul className="group">
              {verify.checks.map((check, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a task may give the same check twice
                <Check key={index} {...check} />
              ))}
            </ul>
          </Section>
        )}
        {verify.files.length > 0 && (
          <Section title={t('verify.files')}>
            <ul className="group">
              {verify.files.map((file) => (
                <li key={file.path} className="item line">
                  <code className="grow prose">{file.path}</code>
                  {!file.inScope && (
                    <span className="chip" data-tone="bad">
                      {t('verify.outside')}
                    </span>
                  )}
                  {file.status !== 'modified' && <span className="time">{t(`changes.${file.status}`)}</span>}
                  <LineCounts {...file} />
                </li>
              ))}
            </ul>
          </Section>
        )}
      </div>
    </ScrollBox>
  );
}
