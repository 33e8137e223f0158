import { type ReactNode, useState } from 'react';
import { formatBytes } from '../i18n/format.ts';
import { t, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Confirm, usePrompts } from '../ui/inline-prompt.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { CodeBlock } from '../ui/scroll-box.tsx';
import { Section } from '../ui/section.tsx';

const DAY_SEC = 24 * 60 * 60;
const AGES_IN_DAYS = [30, 7, 0];

export function Disk({ round }: { round: number }): ReactNode {
  const [days, setDays] = useState(30);
  const [pruned, setPruned] = useState<{ at: number; warnings: string } | null>(null);
  const prompts = usePrompts<'prune'>();
  const olderThanSec = days * DAY_SEC;
  const { data, error, loading } = useQuery('prune', { olderThanSec }, `${round} ${pruned?.at}`);
  const sessions = data?.sessions ?? [];
  const caches = data?.cacheBytes ? [t('disk.caches')] : [];
  const names = [...sessions.map(({ id, title }) => title || id), ...caches];
  const facts = { count: sessions.length, size: formatBytes(data?.bytes ?? 0) };

  async function prune(): Promise<void> {
    const only = sessions.map(({ id }) => id);
    const { warnings } = await callHost('prune', { olderThanSec, only, remove: true });
    setPruned({ at: Date.now(), warnings: warnings.map(word).join('\n') });
  }

  return (
    <Section title={t('disk.title')}>
      <div className="card" aria-busy={loading}>
        <p className="line">
          <span className="grow">{t('disk.used')}</span>
          <span className="time">{data && formatBytes(data.totalBytes)}</span>
        </p>
        <ErrorNote message={error ?? pruned?.warnings} />
        {prompts.shown ? (
          <>
            <CodeBlock label={t('disk.sessions')} text={names.join('\n')} />
            <Confirm
              question={t(sessions.length > 0 ? 'disk.confirm' : 'disk.confirmCaches', facts)}
              keep={t('common.cancel')}
              verb={t('install.remove')}
              run={prune}
              onClose={prompts.close}
            />
          </>
        ) : (
          <div className="actions">
            <select
              className="button"
              aria-label={t('disk.age')}
              value={days}
              onChange={({ target }) => setDays(Number(target.value))}
            >
              {AGES_IN_DAYS.map((age) => (
                <option key={age} value={age}>
                  {age > 0 ? t('disk.olderThan', { days: age }) : t('disk.anyAge')}
                </option>
              ))}
            </select>
            <span className="meta grow" role="status">
              {data &&
                !loading &&
                t(
                  sessions.length > 0
                    ? 'disk.prunable'
                    : caches.length > 0
                      ? 'disk.onlyCaches'
                      : 'disk.nothing',
                  facts,
                )}
            </span>
            <Button blocked={loading || names.length === 0} {...prompts.opener('prune')}>
              {t('disk.prune')}
            </Button>
          </div>
        )}
      </div>
    </Section>
  );
}
