import { dirname, join, relative, sep } from 'node:path';
import { isInside } from '../../shared/paths.ts';
import type {
  Access,
  Argv,
  Confinement,
  Script,
  ScriptEnd,
  ScriptPlace,
  Scripts,
} from '../base/confinement.ts';
import { Cell } from './cell.ts';
import { objectsBorrowedBy } from './policy/git-files.ts';
import { layOut } from './policy/layout.ts';
import { follow, realOf } from './policy/links.ts';
import { credentialsOf } from './policy/machine-files.ts';
import { probeCommands } from './probe.ts';
import { messageForPerson } from './refusals.ts';
import type { Site } from './site.ts';
import { strictShell } from './strict-shell.ts';
import { runUnconfined } from './unconfined.ts';

async function runScript(cell: Cell, script: Script): Promise<ScriptEnd> {
  const { trees, settings, project, home, ours, system, envAt } = cell.site;
  const text = script.kind === 'hook' ? null : script.text.trim();
  if (text !== null && settings.unconfined.includes(text))
    return runUnconfined(trees, cell.checkout, envAt(cell.checkout), script);
  // On Linux nothing outlives the command's own pid namespace.
  const mayLeaveProcesses = system.platform === 'darwin';
  if (mayLeaveProcesses) cell.tree.watch();
  const { exitCode, refusals } = await cell.run(strictShell(script), {
    ...script,
    cwd: script.cwd ?? cell.checkout,
    mayConfigureGit: script.kind === 'setup',
  });
  if (mayLeaveProcesses) await cell.tree.kill();
  const closed = [...ours, join(project, '.git'), ...credentialsOf(home).map(realOf)];
  const explain = exitCode ? refusals : [];
  return {
    exitCode,
    confined: true,
    refusals: explain.map((refusal) =>
      messageForPerson(refusal, { project, settings, script: text, closed }),
    ),
  };
}

async function openScripts(site: Site, place: ScriptPlace): Promise<Scripts> {
  const cell = new Cell(site, place, async () => false);
  try {
    await probeCommands(cell);
  } catch (error) {
    await cell.close();
    throw error;
  }
  return { run: (script) => runScript(cell, script), close: () => cell.close() };
}

function offline(
  { system, files, ours, project, trees }: Site,
  argv: Argv,
  { read = [], write = [] }: Access,
): Argv {
  // The user may link a folder of ours to another disk. A link deeper down lies in a checkout, and is the agent's.
  const isAgents = (link: string): boolean =>
    ours.some((folder) => isInside(folder, link) && relative(folder, dirname(link)).includes(sep));
  const isDirect = (path: string): boolean => !follow(path).links.some((link) => isAgents(link.path));
  const layout = layOut(system.rest, ...files, {
    read: [...read.filter(isDirect), ...objectsBorrowedBy(project)],
    write: write.filter(isDirect),
  });
  return trees.markLoose(system.wrap(argv, { kind: 'offline', layout }));
}

export function confined(site: Site): Confinement {
  return {
    enabled: true,
    env: { ...site.envAt(site.home), ...site.gitEnv },
    offline: (argv, access) => offline(site, argv, access),
    scripts: (place) => openScripts(site, place),
  };
}
