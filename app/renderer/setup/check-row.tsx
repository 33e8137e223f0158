import type { ReactNode } from 'react';
import { t, word } from '../i18n/translate.ts';
import { Icon, type IconProps } from '../ui/icon.tsx';
import type { Finding } from './checks.ts';

const ICONS: Record<Finding['status'], IconProps> = {
  ok: { name: 'passed', tone: 'good' },
  warning: { name: 'warning', tone: 'warn' },
  failed: { name: 'failed', tone: 'bad' },
  skipped: { name: 'stopped', tone: 'quiet' },
};

export function CheckRow({ title, finding }: { title: string; finding: Finding | null }): ReactNode {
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
        {finding?.summary && !fine && <p className="fix prose">{finding.summary}</p>}
        {details && <p className="meta prose">{details}</p>}
      </div>
    </li>
  );
}
