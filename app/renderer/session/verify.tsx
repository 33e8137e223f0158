import { type ReactNode, useState } from 'react';
import { escapeAllInvisible } from '../../contract/escape.ts';
import { sayFinding } from '../../contract/say-finding.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import type { CurrentVerdict, VerifyReport } from '../../contract/verdict.ts';
import { unseenFiles } from '../diff/call-input.ts';
import { DiffWell } from '../diff/diff-well.tsx';
import { FileName } from '../diff/file-name.tsx';
import { formatMoment } from '../i18n/format.ts';
import { t, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { escapeStrings } from '../state/escape-strings.ts';
import { useAction } from '../state/use-action.ts';
import { Failure } from '../task/task-facts.tsx';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { Empty, ErrorNote } from '../ui/notes.tsx';
import { ScrollBox } from '../ui/scroll-box.tsx';
import { Section } from '../ui/section.tsx';
import { CheckInProgress, STANDING_ICONS } from '../ui/standing.tsx';
import { Elapsed } from '../ui/time.tsx';
import { Check } from './check.tsx';

function Verdict({ id, verdict }: { id: string; verdict: CurrentVerdict }): ReactNode {
  const { standing, findings, checks, files, size, at } = verdict;
  const icon = STANDING_ICONS[standing];
  return (
    <>
      <div className="verdict" data-tone={icon.tone}>
        <Icon {...icon} />
        <div className="grow">
          <h2>{t(`verify.${standing}`)}</h2>
          {standing !== 'failed' && <p>{t(`verify.${standing}Hint`)}</p>}
          {findings.map((finding) => (
            <p key={finding.problem}>{word(sayFinding(finding))}</p>
          ))}
        </div>
        <span className="time">{formatMoment(at)}</span>
      </div>
      {checks.length > 0 && (
        <Section title={t(verdict.confined ? 'verify.checksConfined' : 'verify.checksUnconfined')}>
          <ul className="group">
            {checks.map((check, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a task may give the same check twice
              <Check key={`${at} ${index}`} id={id} index={index} check={check} />
            ))}
          </ul>
        </Section>
      )}
      {files.length > 0 && (
        <Section title={t('verify.files')}>
          <ul className="group">
            {files.map((file) => (
              <li key={file.path} className="item line">
                <FileName file={file} />
              </li>
            ))}
            {size.files > files.length && (
              <li className="item meta">{t('verify.moreFiles', { count: size.files - files.length })}</li>
            )}
          </ul>
        </Section>
      )}
    </>
  );
}

/** Starts a verify, follows it, and says why one gave no verdict. */
function Controls({ session }: { session: SessionSnapshot }): ReactNode {
  const { id, verify, verifying, dispatch, taskState } = session;
  const [report, setReport] = useState<VerifyReport | null>(null);
  const starting = useAction();
  const stopping = useAction();
  const refused = report?.outcome === 'judged' || verifying ? null : report;
  const edits = refused?.outcome === 'uncleared' ? escapeStrings(refused.edits, escapeAllInvisible) : null;
  const canStart = !dispatch && (!taskState || taskState === 'ready' || taskState === 'failed');
  if (!canStart && !verifying) return null;

  function start(): void {
    starting.run(async () => setReport(await callHost('verify', { id, unreviewed: edits !== null })));
  }

  return (
    <div className="stack verify-controls">
      <ErrorNote message={starting.error ?? stopping.error} />
      {refused && <p className="why">{word(refused.refusal)}</p>}
      {edits && <DiffWell label={t('permission.unseenDiff')} files={unseenFiles(edits)} />}
      <div className="actions">
        <p className="line meta grow" role="status">
          {verifying && <Icon name="spinner" tone="accent" />}
          {verifying && <CheckInProgress check={verifying.check} />}
        </p>
        <span className="time">{verifying && <Elapsed since={verifying.startedAt} />}</span>
        {verifying ? (
          <Button onPress={() => stopping.run(() => callHost('cancel', { id }))}>{t('run.stop')}</Button>
        ) : (
          <Button
            kind={edits ? 'danger' : verify?.ok ? 'plain' : 'primary'}
            blocked={starting.busy}
            onPress={start}
          >
            {t(edits ? 'verify.anyway' : verify ? 'verify.again' : 'verify.start')}
          </Button>
        )}
      </div>
    </div>
  );
}

export function Verify({ session }: { session: SessionSnapshot }): ReactNode {
  const { id, verify, verifying, dispatch, taskDetail: task } = session;
  // A failed verdict speaks for itself.
  const failure = task?.state === 'failed' && task.failure.cause !== 'verdict' && task.failure;
  return (
    <ScrollBox className="scroller" label={t('session.verify')}>
      <div className="page">
        <Controls session={session} />
        {failure && (
          <div className="card">
            <h2>{t(`failure.${failure.cause}`)}</h2>
            <Failure failure={failure} />
          </div>
        )}
        {verify && <Verdict id={id} verdict={verify} />}
        {!verify && !verifying && !failure && (
          <Empty
            icon="shield"
            title={t('verify.none')}
            hint={t(dispatch ? 'verify.afterTurn' : 'verify.noneHint')}
          />
        )}
      </div>
    </ScrollBox>
  );
}
