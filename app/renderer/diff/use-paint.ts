import { useEffect, useState } from 'react';
import type { Hunk } from './files.ts';
import type { Stroke } from './paint.ts';

let painter: Worker | undefined;
const paintings = new WeakMap<Hunk, Promise<Stroke[][]>>();

function askPainter(path: string, { lines }: Hunk): Promise<Stroke[][]> {
  painter ??= new Worker('painter.js', { type: 'module' });
  const { port1, port2 } = new MessageChannel();
  painter.postMessage({ path, lines }, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}

/** Each line's strokes, once the hunk has been painted. Until then it is read plain. */
export function usePaint(path: string, hunk: Hunk): Stroke[][] | undefined {
  const [painted, setPainted] = useState<{ hunk: Hunk; strokes: Stroke[][] }>();
  useEffect(() => {
    const painting = paintings.get(hunk) ?? askPainter(path, hunk);
    paintings.set(hunk, painting);
    void painting.then((strokes) => setPainted({ hunk, strokes }));
  }, [path, hunk]);
  return painted?.hunk === hunk ? painted.strokes : undefined;
}
