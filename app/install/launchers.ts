// The scripts that go on PATH. Unlike links, they work on Windows and for an AppImage, and can say what is wrong.
import { join } from 'node:path';
import { appImageArgs, type Origin, PROGRAM } from './origin.ts';

const MADE_BY = `Made by "${PROGRAM} setup". "${PROGRAM} setup --undo" removes it.`;
const GONE = `${PROGRAM} has moved or was removed. Open the app once, or run its setup command, to repair this launcher.`;

// As in packaging/bin, which an AppImage's start script cannot be told to run.
const AS_NODE = 'ZCODE_EXECUTOR_NODE_OPTIONS="$NODE_OPTIONS" NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1';

/** The file that starts this copy's CLI. */
export function entryOf({ kind, root, source }: Origin): string {
  if (kind === 'app-image') return source;
  return kind === 'app' ? join(root, 'bin', PROGRAM) : join(root, 'dist', 'cli.cjs');
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

export function shellLauncher(origin: Origin): string {
  const start = {
    npm: 'exec node "$entry"',
    app: 'exec "$entry"',
    'app-image': `${AS_NODE} exec "$entry" ${appImageArgs('cli').map(quoted).join(' ')}`,
  };
  // Git Bash runs this script on Windows, and a script there finds its folder by the last forward slash.
  const entry = process.platform === 'win32' ? entryOf(origin).replaceAll('\\', '/') : entryOf(origin);
  return `#!/bin/sh
# ${MADE_BY}
entry=${quoted(entry)}
[ -e "$entry" ] || { echo ${quoted(GONE)} >&2; exit 1; }
${start[origin.kind]} "$@"
`;
}

export function batchLauncher(origin: Origin, home: string): string {
  // cmd reads the file in the console's code page, which would garble a Chinese user name.
  const entry = entryOf(origin)
    .split(home)
    .map((piece) => piece.replaceAll('%', '%%'))
    .join('%USERPROFILE%');
  const lines = [
    '@echo off',
    `rem ${MADE_BY}`,
    `if not exist "${entry}" (echo ${GONE} 1>&2 & exit /b 1)`,
    origin.kind === 'npm' ? `node "${entry}" %*` : `"${entry}.cmd" %*`,
  ];
  return `${lines.join('\r\n')}\r\n`;
}
