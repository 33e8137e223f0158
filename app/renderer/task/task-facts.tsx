import type { ReactNode } from 'react';
import type { Landing, TaskFailure } from '../../contract/tasks.ts';
import { t, word } from '../i18n/translate.ts';
import { CodeBlock } from '../ui/scroll-box.tsx';

export function Failure({ failure: { reason, commands, conflicts } }: { failure: TaskFailure }): ReactNode {
  return (
    <div className="stack">
      <p className="why prose">{word(reason)}</p>
      {commands.map(({ command, exitCode, output }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a task may give the same check twice
        <div key={index}>
          <p className="line">
            <code className="grow clip">{command}</code>
            <span className="time">
              {exitCode === null ? t('verify.killed') : t('verify.exit', { code: exitCode })}
            </span>
          </p>
          {output && <CodeBlock label={t('verify.output', { command })} text={output} />}
        </div>
      ))}
      {conflicts.length > 0 && (
        <CodeBlock
          label={t('task.conflicts')}
          text={conflicts
            .map(({ path, kind }) => (kind === 'text' ? path : t('task.byHand', { path })))
            .join('\n')}
        />
      )}
    </div>
  );
}

export function Landed({ landing }: { landing: Landing }): ReactNode {
  const { branch, commit, setupAgain, alreadyThere } = landing;
  return (
    <div className="why">
      <p>{t(alreadyThere ? 'land.alreadyThere' : 'land.done', { branch, commit: commit.slice(0, 10) })}</p>
      {setupAgain.length > 0 && (
        <>
          <p>{t('land.setupAgain')}</p>
          <code className="fix to-copy prose">{setupAgain.join('\n')}</code>
        </>
      )}
    </div>
  );
}
