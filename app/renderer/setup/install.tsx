import { type ReactNode, useEffect, useState } from 'react';
import { saidOf } from '../../contract/errors.ts';
import {
  INSTALL_PARTS,
  type InstallItem,
  type InstallPart,
  type InstallReport,
} from '../../contract/install.ts';
import type { Message } from '../../contract/message.ts';
import { t } from '../i18n/translate.ts';
import { callDesktop } from '../state/bridge.ts';
import { useVisible } from '../state/store.ts';
import { useAction } from '../state/use-action.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { Section } from '../ui/section.tsx';

/** A part has a place for each agent, and may be in one and missing from another. */
function actionsFor(items: InstallItem[]): ('add' | 'update' | 'remove')[] {
  const has = (state: InstallItem['state']): boolean => items.some((item) => item.state === state);
  const fill = has('missing') ? (['add'] as const) : has('outdated') ? (['update'] as const) : [];
  return has('installed') ? [...fill, 'remove'] : [...fill];
}

/** What stands between the person and a working part, in their language. */
function problemsOf(part: InstallPart, items: InstallItem[], report: InstallReport): string[] {
  const problems = items.flatMap(({ state, path }) =>
    state === 'conflict' || state === 'outdated' ? t(`install.${state}`, { path }) : [],
  );
  if (items.some(({ state }) => state === 'installed'))
    for (const { state, path } of items)
      if (state === 'missing') problems.push(t('install.missing', { path }));
  if (items.length === 0) problems.push(t('install.noAgent'));
  if (part === 'cli' && report.shadowedBy) problems.push(t('install.shadowed', { path: report.shadowedBy }));
  if (part === 'cli' && report.addToPath) problems.push(t('install.notOnPath'));
  return problems;
}

interface PartRowProps {
  part: InstallPart;
  report: InstallReport | null;
  busy: boolean;
  onChange(installed: boolean): void;
}

function PartRow({ part, report, busy, onChange }: PartRowProps): ReactNode {
  const items = report?.items.filter((item) => item.part === part) ?? [];
  const problems = report ? problemsOf(part, items, report) : [];
  const working = items.filter(({ state }) => state === 'installed' || state === 'provided');
  const actions = actionsFor(items);
  const name = t(`install.${part}`);
  return (
    <li className="item check">
      {problems.length > 0 ? (
        <Icon name="warning" tone="warn" label={t('setup.warning')} />
      ) : working.length > 0 && !actions.includes('add') ? (
        <Icon name="passed" tone="good" label={t('setup.ok')} />
      ) : (
        <Icon name="ring" tone="quiet" />
      )}
      <div className="grow">
        <div className="setting">
          <div className="grow">
            <p>{name}</p>
            <p className="meta">{t(`install.${part}Hint`)}</p>
          </div>
          {actions.map((action, index) => (
            <Button
              // biome-ignore lint/suspicious/noArrayIndexKey: Install turns into Remove, and keeps the focus
              key={index}
              kind={action === 'remove' ? 'quiet' : 'plain'}
              aria-label={`${t(`install.${action}`)} ${name}`}
              blocked={busy || (action !== 'remove' && report?.mustMoveApp)}
              onPress={() => onChange(action !== 'remove')}
            >
              {t(`install.${action}`)}
            </Button>
          ))}
        </div>
        <div role="status">
          {working.length > 0 && <p className="fix prose">{working.map(({ path }) => path).join('\n')}</p>}
          {problems.length > 0 && <p className="fix prose">{problems.join('\n')}</p>}
          {part === 'cli' && report?.addToPath && <code className="fix to-copy">{report.addToPath}</code>}
        </div>
      </div>
    </li>
  );
}

/** Looks again when `round` changes. */
export function Install({ round }: { round: number }): ReactNode {
  const visible = useVisible();
  const [report, setReport] = useState<InstallReport | null>(null);
  const [loadError, setLoadError] = useState<Message | null>(null);
  const { run, busy, error } = useAction();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `round` only triggers
  useEffect(() => {
    if (!visible) return;
    setLoadError(null);
    callDesktop('installStatus', {}).then(setReport, (cause) => setLoadError(saidOf(cause)));
  }, [visible, round]);

  return (
    <Section title={t('install.title')}>
      <ErrorNote message={report?.mustMoveApp ? t('install.moveApp') : (error ?? loadError)} />
      <ul className="group" aria-busy={busy || !report}>
        {INSTALL_PARTS.map((part) => (
          <PartRow
            key={part}
            part={part}
            report={report}
            busy={busy}
            onChange={(installed) =>
              run(async () => setReport(await callDesktop('setInstalled', { part, installed })))
            }
          />
        ))}
      </ul>
    </Section>
  );
}
