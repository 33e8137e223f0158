import { type ReactNode, useState } from 'react';
import type { CheckResult, TextPage } from '../../contract/verdict.ts';
import { factLine, formatBytes, formatDuration } from '../i18n/format.ts';
import { t, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useAction } from '../state/use-action.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { CodeBlock } from '../ui/scroll-box.tsx';

function endingOf({ exitCode, timedOut }: CheckResult): string {
  if (timedOut) return t('outcome.timeout');
  return exitCode === null ? t('verify.killed') : t('verify.exit', { code: exitCode });
}

export function Check({ id, index, check }: { id: string; index: number; check: CheckResult }): ReactNode {
  const { command, exitCode, durationMs, tail, output, refusals } = check;
  const [whole, setWhole] = useState<TextPage | null>(null);
  const reading = useAction();
  const passed = exitCode === 0;
  const text = whole?.text ?? tail;

  async function readOn(): Promise<void> {
    const page = await callHost('checkOutput', { id, index, offset: whole?.next ?? 0 });
    setWhole({ text: (whole?.text ?? '') + page.text, next: page.next });
  }

  return (
    <li className="item stack">
      <div className="line">
        {passed ? (
          <Icon name="check" tone="good" label={t('timeline.ok')} />
        ) : (
          <Icon name="close" tone="bad" />
        )}
        <code className="grow prose">{command}</code>
        <span className="time">{factLine(!passed && endingOf(check), formatDuration(durationMs))}</span>
      </div>
      {text && <CodeBlock label={t('verify.output', { command })} text={text} />}
      {refusals.length > 0 && <p className="why prose">{refusals.map(word).join('\n')}</p>}
      <ErrorNote message={reading.error} />
      {!!output?.bytes && whole?.next !== null && (
        <Button kind="quiet" blocked={reading.busy} onPress={() => reading.run(readOn)}>
          {whole ? t('changes.goesOn') : t('verify.wholeOutput', { size: formatBytes(output.bytes) })}
        </Button>
      )}
    </li>
  );
}
