import type { ReactNode } from 'react';
import { t, word } from '../i18n/translate.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Icon, type IconProps } from '../ui/icon.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { Section } from '../ui/section.tsx';
import { CHECKS, type Finding } from './checks.ts';

const ICONS: Record<Finding['status'], IconProps> = {
  ok: { name: 'passed', tone: 'good' },
  warning: { name: 'warning', tone: 'warn' },
  failed: { name: 'failed', tone: 'bad' },
  skipped: { name: 'stopped', tone: 'quiet' },
};

function CheckRow({ title, finding }: { title: string; finding: Finding | null }): ReactNode {
  const fine = finding?.status === 'ok';
  const details = finding?.details?.filter(Boolean).map(word).join('\n');
  return (
    <li className="item check">
      {finding ? (
        <Icon {...ICONS[finding.status]} label={t(`setup.${finding.status}`)} />
      ) : (
        <Icon name="ring" tone="quiet" />
      )}
      <div className="grow">
        <p className="line">
          <span className="check-title">{title}</span>
          {fine && <span className="meta">{finding.summary}</span>}
        </p>
        {finding && !fine && <p className="fix prose">{finding.summary}</p>}
        {details && <p className="meta prose">{details}</p>}
      </div>
    </li>
  );
}

export function Health({ round, onRecheck }: { round: number; onRecheck(): void }): ReactNode {
  const { data, error, loading } = useQuery('doctor', {}, round);
  const recheck = (
    <Button kind="quiet" blocked={loading} onPress={onRecheck}>
      {t(loading ? 'setup.checking' : 'setup.recheck')}
    </Button>
  );
  return (
    <Section title={t('setup.health')} aside={recheck}>
      <ErrorNote message={error} />
      <ul className="group" aria-busy={loading}>
        {CHECKS.map(({ title, read }) => (
          <CheckRow key={title} title={t(title)} finding={data && read(data)} />
        ))}
      </ul>
    </Section>
  );
}
