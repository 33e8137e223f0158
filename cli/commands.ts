import type { CommandSpec } from './command.ts';
import { answer, approve, deny } from './commands/answers.ts';
import { app, quit } from './commands/app.ts';
import { doctor, models, quota } from './commands/diagnose.ts';
import { diff } from './commands/diff.ts';
import { follow } from './commands/follow.ts';
import { discard, land, prune } from './commands/land.ts';
import { log } from './commands/log.ts';
import { resume } from './commands/resume.ts';
import { rework, run } from './commands/run.ts';
import { send } from './commands/send.ts';
import { cancel, create, list, remove, status } from './commands/sessions.ts';
import { setup } from './commands/setup.ts';
import { verify } from './commands/verify.ts';
import { watch } from './commands/watch.ts';

/** Every command, under its heading in `--help`. */
export const COMMAND_GROUPS: Record<string, CommandSpec[]> = {
  'Have a task done:': [run, follow, diff, rework, land, discard, resume],
  'Dispatch by hand:': [create, send, verify, cancel],
  'Answer the agent:': [approve, deny, answer],
  'Look after sessions:': [list, status, log, watch, remove, prune],
  'This machine:': [setup, doctor, models, quota, app, quit],
};

export const COMMANDS: CommandSpec[] = Object.values(COMMAND_GROUPS).flat();
