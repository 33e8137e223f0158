import type { ReactNode } from 'react';
import { MoreBelow, ScrollBox } from '../ui/scroll-box.tsx';
import { FileName } from './file-name.tsx';
import type { DiffFile } from './files.ts';
import { FileLines } from './lines.tsx';

/** A diff in a box inside a card. Nothing in it folds away: the card's buttons accept all of it. */
export function DiffWell({ label, files }: { label: string; files: DiffFile[] }): ReactNode {
  return (
    <ScrollBox className="well diff" label={label}>
      {files.map((file, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one file may be edited twice
        <div key={index}>
          <div className="diff-file">
            <FileName file={file} />
          </div>
          <FileLines path={file.path} hunks={file.hunks} />
        </div>
      ))}
      <MoreBelow />
    </ScrollBox>
  );
}
