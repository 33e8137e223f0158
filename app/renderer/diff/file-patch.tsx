import { type ReactNode, useEffect, useRef, useState } from 'react';
import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { TreePair } from '../../contract/trees.ts';
import type { TextPage, WorkFile } from '../../contract/verdict.ts';
import { t } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { readPages } from '../state/pages.ts';
import { Button } from '../ui/button.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { type Hunk, hunksOf } from './files.ts';
import { FileLines } from './lines.tsx';
import { LINE_HEIGHT, useNear } from './use-near.ts';

interface Patch extends TextPage {
  /** The trees and the number of pages that it was read for. */
  version: string;
  pages: number;
  hunks: Hunk[];
}

/** The patches of the diff that was read last, so that going back to it finds its lines, and its place. */
const kept = { sheet: '', patches: new Map<string, Patch>() };

function patchesOf(sheet: string): Map<string, Patch> {
  if (kept.sheet !== sheet) Object.assign(kept, { sheet, patches: new Map() });
  return kept.patches;
}

interface FilePatchProps {
  sheet: string;
  id: string;
  trees: TreePair;
  file: WorkFile;
}

/** One file's lines, read when they come near the screen. Older ones stay until newer ones have arrived. */
export function FilePatch({ sheet, id, trees: { from, to }, file }: FilePatchProps): ReactNode {
  const { path, oldPath, added, removed } = file;
  const element = useRef<HTMLDivElement>(null);
  const { isNear } = useNear(element);
  const [patch, setPatch] = useState(() => patchesOf(sheet).get(path));
  const [pages, setPages] = useState(patch?.pages ?? 1);
  const [error, setError] = useState<Message | null>(null);
  const lineCount = (added ?? 0) + (removed ?? 0);
  const version = [from, to, pages].join();
  const isDue = isNear && lineCount > 0 && patch?.version !== version;

  useEffect(() => {
    if (!isDue) return;
    let wanted = true;
    readPages(
      (offset) => callHost('filePatch', { id, trees: { from, to }, path, oldPath, offset }),
      pages,
    ).then(
      (page) => {
        if (!wanted) return;
        const before = patchesOf(sheet).get(path);
        const next = {
          ...page,
          version,
          pages,
          hunks: before?.text === page.text ? before.hunks : hunksOf(page.text),
        };
        patchesOf(sheet).set(path, next);
        setPatch(next);
        setError(null);
      },
      (cause) => wanted && setError(saidOf(cause)),
    );
    return () => {
      wanted = false;
    };
  }, [isDue, sheet, id, from, to, path, oldPath, pages, version]);

  const shown = lineCount > 0 && !error ? patch : undefined;
  return (
    <div ref={element} style={patch || error ? undefined : { minHeight: lineCount * LINE_HEIGHT }}>
      <ErrorNote message={error} />
      {added === null && <div className="diff-remark">{t('changes.binary')}</div>}
      {shown && <FileLines path={path} hunks={shown.hunks} />}
      {shown && shown.next !== null && (
        <Button kind="quiet" blocked={isDue} onPress={() => setPages(pages + 1)}>
          {t('changes.goesOn')}
        </Button>
      )}
    </div>
  );
}
