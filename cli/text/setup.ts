import type { InstallItem, InstallReport } from '../../app/contract/install.ts';
import { columns, lines, next } from './format.ts';

export interface TrayApp {
  available: boolean;
  /** Why it is not. */
  reason: string | null;
}

const PARTS = { cli: 'Command', skill: 'Skill' };

const STATES: Record<InstallItem['state'], string> = {
  missing: 'not installed',
  installed: 'installed',
  outdated: 'outdated',
  provided: 'already there',
  conflict: 'yours, left alone',
  removed: 'removed',
  failed: 'failed',
};

function rowOf({ part, state, path }: InstallItem): string[] {
  return [PARTS[part], STATES[state], path];
}

export function setupLines({ items, addToPath, shadowedBy }: InstallReport, trayApp: TrayApp): string[] {
  const foundAgent = items.some(({ part }) => part === 'skill');
  const isComplete = items.every(({ state }) => state === 'installed' || state === 'provided');
  const rows = [
    ...items.map(rowOf),
    ...(foundAgent ? [] : [['Skill', 'not linked']]),
    ['Tray app', trayApp.available ? 'ready' : 'not available'],
  ];
  const where = process.platform === 'win32' ? ' in PowerShell' : '';
  const paragraphs = [
    columns(rows),
    !foundAgent && ['Found no Claude Code, Codex, Gemini CLI or pi. Start yours once, then run setup again.'],
    trayApp.reason && [...trayApp.reason.split('\n'), 'Tasks run on the headless host, without a panel.'],
    addToPath && [
      `The command's folder is not on PATH. Run this${where}, then open a new terminal:`,
      `  ${addToPath}`,
    ],
    shadowedBy && [`PATH finds ${shadowedBy} first. If that is an older install, remove it.`],
    isComplete && next(['doctor', 'check ZCode and your login']),
  ];
  return lines(...paragraphs.map((paragraph) => paragraph && ['', ...paragraph]).filter(Boolean)).slice(1);
}

export function undoLines(items: InstallItem[]): string[] {
  return items.length > 0 ? columns(items.map(rowOf)) : ['Nothing that setup made is left to remove.'];
}
