import { whyNoDesktop } from '../../scripts/lib/desktop-needs.mjs';
import { Desktop } from '../desktop/desktop.ts';
import { closeLater, type Row, skipped } from './measure.ts';

/** Rows from a throwaway desktop, which lives until the group has ended. They read /proc and drive X11. */
export async function* onDesktop(rows: (desktop: Desktop) => AsyncGenerator<Row>): AsyncGenerator<Row> {
  const problem = process.platform === 'linux' ? whyNoDesktop() : 'this is not Linux';
  if (skipped('the desktop (see `npm run setup:desktop`)', problem)) return;
  const desktop = await Desktop.start();
  closeLater(() => desktop.stop());
  yield* rows(desktop);
}
