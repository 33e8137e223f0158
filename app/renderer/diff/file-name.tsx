import type { ReactNode } from 'react';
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

/** A file's name, and all that happened to it beside its lines. */
export function FileName({ file }: { file: FileHead }): ReactNode {
  const { path, status } = file;
  return (
    <>
      <span className="file-name grow">{path}</span>
      {status && status !== 'modified' && <span className="time">{t(`changes.${status}`)}</span>}
      {file.whole && <span className="time">{t('changes.whole')}</span>}
      <LineCounts {...file} />
    </>
  );
}
