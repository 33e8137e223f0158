import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { TreePair } from '../../contract/trees.ts';
import type { DiffListing } from '../../contract/verdict.ts';
import { t } from '../i18n/translate.ts';
import { useDraft } from '../state/drafts.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { ScrollBox } from '../ui/scroll-box.tsx';
import { FileName, LineCounts } from './file-name.tsx';
import { FilePatch } from './file-patch.tsx';
import { usePlace } from './use-place.ts';

const FILES_PER_PAGE = 300;
const NONE: string[] = [];

interface DiffSheetProps {
  /** Under this name it remembers its place, and what was collapsed. */
  name: string;
  listing: DiffListing;
  trees: TreePair;
  /** More controls for its bar. */
  children?: ReactNode;
}

/** A diff that fills its view. The list of files lies over it in the panel, and beside it where there is room. */
export function DiffSheet({
  name,
  listing: { id, files, size },
  trees,
  children,
}: DiffSheetProps): ReactNode {
  const sheet = useRef<HTMLDivElement>(null);
  const [collapsed, setCollapsed] = useDraft(`collapsed:${name}`, NONE);
  const [limit, setLimit] = useDraft(`files:${name}`, FILES_PER_PAGE);
  const [listOpen, setListOpen] = useState(false);
  usePlace(name, sheet);
  const shown = files.slice(0, limit);
  const allCollapsed = shown.every(({ path }) => collapsed.includes(path));
  const more = files.length > limit && (
    <Button kind="quiet" onPress={() => setLimit(limit + FILES_PER_PAGE)}>
      {t('recent.more', { count: files.length - limit })}
    </Button>
  );

  function show(
    index: number,
    path: string,
    { open, block }: { open: boolean } & ScrollIntoViewOptions,
  ): void {
    flushSync(() => {
      setListOpen(false);
      setCollapsed([...collapsed.filter((other) => other !== path), ...(open ? [] : [path])]);
    });
    const file = sheet.current?.children[index];
    if (block === 'start' || !open) file?.scrollIntoView({ block });
    file?.querySelector('button')?.focus({ preventScroll: true });
  }

  return (
    <>
      <div className="diff-bar">
        <button
          type="button"
          className="line disclosure"
          aria-expanded={listOpen}
          onClick={() => setListOpen(!listOpen)}
        >
          <Icon name="list" />
          {t('recent.files', { count: files.length })}
          <LineCounts {...size} />
        </button>
        <span className="grow" />
        {children}
        <IconButton
          icon={allCollapsed ? 'unfold' : 'fold'}
          label={t(allCollapsed ? 'changes.expandAll' : 'changes.collapseAll')}
          onPress={() => setCollapsed(allCollapsed ? NONE : shown.map(({ path }) => path))}
        />
      </div>
      <div className="diff-body" data-list-open={listOpen || undefined}>
        <nav className="file-list" aria-label={t('verify.files')}>
          {shown.map((file, index) => (
            <button
              key={file.path}
              type="button"
              onClick={() => show(index, file.path, { open: true, block: 'start' })}
            >
              <FileName file={file} />
            </button>
          ))}
          {more}
        </nav>
        <ScrollBox ref={sheet} className="sheet diff" label={t('session.changes')}>
          {shown.map((file, index) => {
            const open = !collapsed.includes(file.path);
            return (
              <div key={`${name} ${file.path}`}>
                <button
                  type="button"
                  className="diff-file disclosure"
                  aria-expanded={open}
                  onClick={() => show(index, file.path, { open: !open, block: 'nearest' })}
                >
                  <Icon name="chevron" tone="quiet" />
                  <FileName file={file} />
                </button>
                {open && <FilePatch sheet={name} id={id} trees={trees} file={file} />}
              </div>
            );
          })}
          {more}
        </ScrollBox>
      </div>
    </>
  );
}
