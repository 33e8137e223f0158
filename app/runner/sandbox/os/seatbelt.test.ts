import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isInside } from '../../../shared/paths.ts';
import { Machine } from '../machine.fixture.ts';
import { checkoutFiles, gitFolderOf } from '../policy/git-files.ts';
import { layOut } from '../policy/layout.ts';
import { machineFiles } from '../policy/machine-files.ts';
import { profileOf, seatbelt } from './seatbelt.ts';

/** Reads a profile's `subpath` rules as Seatbelt does: the last that matches decides. */
function allows(profile: string, operation: string, path: string): boolean {
  const rules = profile.matchAll(
    /^\((allow|deny) ([\w* -]+?) (?:\(remote unix-socket )?\(subpath (".*")\)+$/gm,
  );
  const last = [...rules].findLast(
    ([, , operations = '', folder = '']) =>
      operations.split(' ').includes(operation) && isInside(JSON.parse(folder), path),
  );
  return last ? last[1] === 'allow' : profile.includes('(allow default)');
}

function place() {
  const machine = new Machine();
  const { env, dataDir, project, clone, home } = machine;
  const temp = join(home, 'a "b" [c]\\d');
  const layout = layOut(
    seatbelt.rest,
    machineFiles(env, [dataDir, project], 'darwin'),
    checkoutFiles(clone, project, gitFolderOf(clone, project), false),
    { write: [temp] },
  );
  const exits = { folder: '', proxyPort: 5001, ports: [5001, 5432], localPorts: false };
  return { machine, walls: { kind: 'command', layout, cwd: clone, temp, exits } as const };
}

test.skipIf(process.platform === 'win32').each(['command', 'fence', 'offline'] as const)(
  'the %s profile hides the user’s files, and opens only the checkout for writing',
  (kind) => {
    const { machine, walls } = place();
    const profile = profileOf({ ...walls, kind });
    const reach = (path: string) =>
      ['file-read*', 'file-write*'].filter((op) => allows(profile, op, path)).length;
    const { home, project, worktree, clone } = machine;

    const hidden = [`${home}/.ssh/id`, `${home}/Library/Keychains/a`, `${project}/.env`, `${worktree}/a.txt`];
    expect([...hidden, '/Users/other/a', '/Volumes/disk/a', '/private/tmp/a'].map(reach)).toEqual(
      Array(7).fill(0),
    );
    const readOnly = [
      '/opt/homebrew/bin/x',
      `${home}/.nvm/x`,
      `${project}/.git/objects/x`,
      `${clone}/.git/config`,
    ];
    expect(readOnly.map(reach)).toEqual([1, 1, 1, 1]);
    expect([`${clone}/a.txt`, `${clone}/.git/index`, `${walls.temp}/a`].map(reach)).toEqual([2, 2, 2]);
    expect(profile).toContain(`(deny file-write-unlink (literal "${clone}/.git"))`);
    expect(allows(profile, 'network-outbound', `${machine.dataDir}/ipc/host.sock`)).toBe(false);
    expect(profile.includes('(deny default')).toBe(kind !== 'fence');
  },
);

test.skipIf(process.platform === 'win32')(
  'a command reaches its own sockets and named ports, and all ports only with localPorts',
  () => {
    const { walls } = place();
    const ports = (profile: string) => profile.match(/(?<=\((?:remote|local) ip ").*(?=")/g);
    const profile = profileOf(walls);

    expect(ports(profile)).toEqual(['localhost:5001', 'localhost:5432']);
    expect(ports(profileOf({ ...walls, exits: { ...walls.exits, localPorts: true } }))).toEqual([
      '*:*',
      'localhost:*',
    ]);
    expect(profileOf({ kind: 'offline', layout: walls.layout })).not.toContain('(allow network');
    expect(
      [`${walls.temp}/s`, '/private/var/run/docker.sock'].map((path) =>
        allows(profile, 'network-outbound', path),
      ),
    ).toEqual([true, false]);
    expect(profile).toContain('com.apple.trustd.agent');
    expect(profile).not.toContain('(allow network*)');
  },
);
