import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { isInside } from '../../../shared/paths.ts';
import type { Argv } from '../../base/confinement.ts';
import { type Layout, type Rule, reachAt } from '../policy/layout.ts';
import { realOf } from '../policy/links.ts';
import type { Exits, System, Walls } from './system.ts';

const EXITS = '/run/zcode-executor';

export interface LinuxPrograms {
  bwrap: string;
  socat: string;
  bash: string;
  cat: string;
}

/** Commands may make sockets of their own, so the user's cannot be shut out by a filter: they are covered. */
function socketsIn(rules: Rule[]): string[] {
  const bound = readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*$/gm) ?? [];
  return [...new Set(bound)].map(realOf).filter((path) => {
    try {
      return reachAt(rules, path) !== 'none' && lstatSync(path).isSocket();
    } catch {
      return false;
    }
  });
}

function mountsOf({ rules: all, links }: Layout, temp: string | null): string[] {
  const [root, ...rules] = all.filter(({ exists }) => exists);
  const sealed = root?.reach === 'none' ? ['/'] : [];
  const empty = (path: string): string[] => {
    sealed.push(path);
    return ['--tmpfs', path];
  };
  // What lies under /tmp gets a folder of its own there, which no command can swap for a link.
  const underTemp = [...rules, ...links].flatMap(({ path }) => /^\/tmp\/[^/]+(?=\/)/.exec(path) ?? []);
  const mounts = [
    ...(temp ? ['--bind', temp, '/tmp'] : ['--tmpfs', '/tmp']),
    ...['--tmpfs', '/var/tmp'],
    ...[...new Set(underTemp)].flatMap(empty),
  ];
  for (const { path, reach, source = path } of rules) {
    if (reach !== 'none') mounts.push(reach === 'write' ? '--bind' : '--ro-bind-try', source, path);
    else if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) mounts.push(...empty(path));
    else if (existsSync(path)) mounts.push('--ro-bind', '/dev/null', path);
  }
  for (const { path, target } of links)
    if (reachAt(all, path) === 'none') mounts.push('--symlink', target, path);
  const isShadowed = (path: string): boolean =>
    rules.some((rule) => rule.path === path && rule.reach !== 'none');
  // Or a write into a hidden folder would succeed, and vanish.
  return [...mounts, ...sealed.filter((path) => !isShadowed(path)).flatMap((path) => ['--remount-ro', path])];
}

/** Waits until each port listens, since a command's first connection would otherwise race it. */
function bridged(argv: Argv, { ports }: Exits, { bash, socat }: LinuxPrograms): Argv {
  const script = `for port in ${ports.join(' ')}; do
  "$0" TCP4-LISTEN:$port,bind=127.0.0.1,fork,reuseaddr,backlog=256 UNIX-CONNECT:${EXITS}/$port >/dev/null 2>&1 &
  until true 2>/dev/null <>/dev/tcp/127.0.0.1/$port; do kill -0 $! || exit 126; done
done
exec "$@"`;
  return [bash, '-p', '-c', script, socat, ...argv];
}

function wrap(programs: LinuxPrograms, argv: Argv, walls: Walls): Argv {
  const { layout } = walls;
  const temp = walls.kind === 'offline' ? null : walls.temp;
  const isOwn = (path: string): boolean => temp !== null && isInside(temp, path);
  const sockets = socketsIn(layout.rules).filter((path) => !isOwn(path));
  const root = reachAt(layout.rules, '/') === 'none' ? [] : ['--ro-bind', '/', '/'];
  const common = ['--die-with-parent', '--unshare-user', '--cap-drop', 'ALL', ...root, '--dev', '/dev'];
  const apart = ['--unshare-net', '--unshare-pid', '--unshare-ipc', '--proc', '/proc'];
  const files = [...mountsOf(layout, temp), ...sockets.flatMap((path) => ['--ro-bind', '/dev/null', path])];
  switch (walls.kind) {
    case 'offline': {
      const place = ['--new-session', '--setenv', 'TMPDIR', '/tmp', '--chdir', '/'];
      return [programs.bwrap, ...common, ...apart, ...files, ...place, '--', ...argv];
    }
    // It keeps its real pid, since it shares a database with the App.
    case 'fence':
      return [
        programs.bwrap,
        ...common,
        '--ro-bind',
        '/proc',
        '/proc',
        ...files,
        '--chdir',
        walls.cwd,
        '--',
        ...argv,
      ];
    case 'command': {
      const exits = ['--ro-bind', walls.exits.folder, EXITS];
      const command = bridged(argv, walls.exits, programs);
      return [
        programs.bwrap,
        ...common,
        ...apart,
        ...exits,
        ...files,
        '--chdir',
        walls.cwd,
        '--',
        ...command,
      ];
    }
  }
}

export function bubblewrap(programs: LinuxPrograms): System {
  return {
    platform: 'linux',
    name: 'bubblewrap',
    program: programs.bwrap,
    rest: 'none',
    bash: programs.bash,
    cat: programs.cat,
    connectTo: (socket) => [programs.socat, '-u', '/dev/null', `UNIX-CONNECT:${socket}`],
    wrap: (argv, walls) => wrap(programs, argv, walls),
  };
}
