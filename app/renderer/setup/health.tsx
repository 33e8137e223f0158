import type { ReactNode } from 'react';
import { t } from '../i18n/translate.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { Section } from '../ui/section.tsx';
import { CheckRow } from './check-row.tsx';
import { CHECKS } from './checks.ts';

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
