import './styles/base.css';
import './styles/controls.css';
import './styles/content.css';
import './styles/diff.css';
import './styles/now.css';
import './styles/question.css';
import './styles/lists.css';
import './styles/session.css';
import './styles/task.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { ChangesWindow } from './session/changes-window.tsx';
import { listenForShortcuts } from './shortcuts.ts';
import { mirrorHost } from './state/mirror.ts';

const root = document.getElementById('root');
const changesOf = new URLSearchParams(location.search).get('changes');
if (root) createRoot(root).render(changesOf ? <ChangesWindow id={changesOf} /> : <App />);
if (!changesOf) listenForShortcuts();
addEventListener('keydown', () => document.documentElement.toggleAttribute('data-keyboard', true), {
  capture: true,
  once: true,
});
mirrorHost();
