import type { ReactNode } from 'react';
import { factLine } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';
import type { FileHead } from './files.ts';

export function LineCounts({ added, removed }: Pick<FileHead, 'added' | 'removed'>): ReactNode {
  return (
    <span className="line-counts">
      {added ? <span data-tone="good">+{added}</span> : null}
      {removed ? <span data-tone="bad">−{removed}</span> : null}
    </span>
  );
}

const MODES: Record<string, 'plain' | 'executable' | 'link' | 'submodule'> = {
  '100644': 'plain',
  '100755': 'executable',
  '120000': 'link',
  '160000': 'submodule',
};

function describeModes({ oldMode = '', newMode = '' }: FileHead): string {
  const kinds = new Set([MODES[oldMode], MODES[newMode]]);
  return [...kinds].flatMap((kind) => (kind ? t(`mode.${kind}`) : [])).join(' → ');
}

/** A file's name, and all that happened to it beside its lines. */
export function FileName({ file }: { file: FileHead }): ReactNode {
  const { path, oldPath, status, steers, inScope, whole } = file;
  const facts = factLine(oldPath && t('changes.from', { path: oldPath }), describeModes(file));
  return (
    <>
      <span className="grow">
        <span className="file-name">{path}</span>{' '}
        {steers && (
          <span className="chip" data-tone="warn" title={t('changes.steersHint')}>
            {t('changes.steers')}
          </span>
        )}
        {inScope === false && (
          <span className="chip" data-tone="bad">
            {t('verify.outside')}
          </span>
        )}
        {facts && <span className="file-facts meta">{facts}</span>}
      </span>
      {status && status !== 'modified' && <span className="time">{t(`changes.${status}`)}</span>}
      {whole && <span className="time">{t('changes.whole')}</span>}
      <LineCounts {...file} />
    </>
  );
}
