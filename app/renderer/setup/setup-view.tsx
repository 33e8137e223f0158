import { type ReactNode, useState } from 'react';
import { t } from '../i18n/translate.ts';
import { callDesktop } from '../state/bridge.ts';
import { usePanel } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Disk } from './disk.tsx';
import { Health } from './health.tsx';
import { Install } from './install.tsx';
import { LiveCheck } from './live-check.tsx';
import { Preferences } from './preferences.tsx';

export function SetupView(): ReactNode {
  const desktop = usePanel((state) => state.desktop);
  const [round, setRound] = useState(0);
  if (!desktop) return null;
  return (
    <div className="scroller">
      <div className="page">
        {desktop.firstRun && (
          <div className="welcome">
            <h2>{t('setup.welcome')}</h2>
            <p>{t('setup.welcomeHint')}</p>
          </div>
        )}
        <Install round={round} />
        <Health round={round} onRecheck={() => setRound(round + 1)} />
        <LiveCheck />
        <Disk round={round} />
        <Preferences desktop={desktop} />
        <div className="actions about">
          <span className="meta grow">{t('setup.version', { version: desktop.version })}</span>
          <Button onPress={() => void callDesktop('quitApp', {})}>{t('setup.quit')}</Button>
        </div>
      </div>
    </div>
  );
}
