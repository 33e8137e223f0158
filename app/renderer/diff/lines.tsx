import { memo, type ReactNode, useMemo, useRef } from 'react';
import { t } from '../i18n/translate.ts';
import { type Hunk, lineEndingsOf } from './files.ts';
import type { Stroke } from './paint.ts';
import { LINE_HEIGHT, useNear } from './use-near.ts';
import { usePaint } from './use-paint.ts';

const SIGNS = { added: '+', removed: '−', same: ' ' };
const STRETCH_LINES = 30;

function Painted({ text, strokes }: { text: string; strokes: Stroke[] | undefined }): ReactNode {
  if (!strokes) return text;
  return strokes.map(({ end, syntax, changed }, index) => {
    const part = text.slice(strokes[index - 1]?.end ?? 0, end);
    const Tag = changed ? 'mark' : 'span';
    return syntax || changed ? (
      <Tag key={end} data-syntax={syntax}>
        {part}
      </Tag>
    ) : (
      part
    );
  });
}

interface StretchProps {
  path: string;
  hunk: Hunk;
  start: number;
  marksCrlf: boolean;
}

function Lines({ path, hunk, start, marksCrlf }: StretchProps): ReactNode {
  const strokes = usePaint(path, hunk);
  return hunk.lines.slice(start, start + STRETCH_LINES).map((line, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a line is nothing but its place
    <div key={index} className="diff-line" data-kind={line.kind}>
      {line.number !== undefined && <span className="diff-number">{line.number}</span>}
      <span className="diff-sign">{SIGNS[line.kind]}</span>
      <span className="grow">
        <Painted text={line.text} strokes={strokes?.[start + index]} />
        {marksCrlf && line.crlf && <span className="diff-ending">CRLF</span>}
        {line.unended && <span className="diff-ending">{t('changes.unended')}</span>}
      </span>
    </div>
  ));
}

/**
 * Some lines, drawn only near the screen and otherwise just their height. Unlike a virtual list, this leaves
 * sticky names, the Tab order and keeping the reader's place to the browser.
 */
function Stretch(props: StretchProps): ReactNode {
  const { path, hunk, start } = props;
  const element = useRef<HTMLDivElement>(null);
  const near = useNear(element);
  const guess = Math.min(STRETCH_LINES, hunk.lines.length - start) * LINE_HEIGHT;
  return (
    <div
      ref={element}
      data-place={`${path}:${hunk.lines[start]?.number}`}
      style={near.isNear ? undefined : { height: near.height || guess }}
    >
      {near.isNear && <Lines {...props} />}
    </div>
  );
}

export const FileLines = memo(function FileLines({
  path,
  hunks,
}: {
  path: string;
  hunks: Hunk[];
}): ReactNode {
  const marksCrlf = useMemo(() => lineEndingsOf(hunks) === 'mixed', [hunks]);
  return hunks.map((hunk, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a hunk that grows must stay the same element
    <div key={index}>
      {hunk.heading && <div className="diff-remark">{hunk.heading}</div>}
      {Array.from({ length: Math.ceil(hunk.lines.length / STRETCH_LINES) }, (_, n) => n * STRETCH_LINES).map(
        (start) => (
          <Stretch key={start} path={path} hunk={hunk} start={start} marksCrlf={marksCrlf} />
        ),
      )}
    </div>
  ));
});
