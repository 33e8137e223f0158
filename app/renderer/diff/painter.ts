// A worker: code that is slow to colour must not freeze the panel, and with it the cards.
import type { Line } from './files.ts';
import { paint } from './paint.ts';

addEventListener('message', ({ data, ports }: MessageEvent<{ path: string; lines: Line[] }>) =>
  ports[0]?.postMessage(paint(data.path, data.lines)),
);
