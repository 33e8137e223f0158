import { app, dialog } from 'electron';
import { codeOf, saidOf } from '../../contract/errors.ts';
import { APP_NAME } from './identity.ts';
import type { Translate } from './translations.ts';

/** Someone who opened the app from a launcher sees no terminal. */
export async function showStartFailure(error: unknown, t: Translate): Promise<void> {
  await app.whenReady();
  const busy = codeOf(error) === 'busy';
  app.focus({ steal: true });
  await dialog.showMessageBox({
    type: busy ? 'info' : 'error',
    title: APP_NAME,
    message: t(busy ? 'start.busy' : 'start.failed'),
    detail: busy ? t('start.busyDetail') : t(saidOf(error)),
  });
}
