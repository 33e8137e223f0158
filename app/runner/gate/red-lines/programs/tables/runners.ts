import { say } from '../../../../../contract/say.ts';
import { RUNS_OWN_CLI } from '../../own-cli.ts';
import { ENVIRONMENT, joined, type Value } from '../../value.ts';
import { xargs } from '../find.ts';
import { type Call, operandsOf, type Program, type Table } from '../program.ts';

function wrapper(text = '', operands = 'command'): Program {
  return { operands, options: { text } };
}

function interpreter(row: Program, code: string): Program {
  return {
    operands: 'script name*',
    ...row,
    options: { ...row.options, code },
    when: { [code]: { operands: 'read*' }, ...row.when },
  };
}

/** These join their operands and hand them to a shell. */
function runsJoined(call: Call): Value {
  return call.context.analysis.runSource('shell', joined(operandsOf(call), ' ').text, [], call.context);
}

function runsEach(call: Call): Value {
  return joined(
    operandsOf(call).map(({ text }) => call.context.analysis.runSource('shell', text, [], call.context)),
  );
}

function stopsHost({ args, context }: Call): undefined {
  if (args.some(({ text }) => /zcode-executor/i.test(text))) {
    context.analysis.effects.stop({ ...RUNS_OWN_CLI, why: say('stops-own-host') });
  }
  return undefined;
}

const IN_PLACE = { '-i': { operands: 'write*' } };

/** Programs that run other commands or inline code. */
export const RUNNERS: Table = {
  'nohup setsid builtin busybox unbuffer chronic noglob corepack shx cross-env xcrun arch': wrapper(),
  'nice ionice caffeinate stdbuf exec strace ltrace xvfb-run': wrapper('-n -c -t -w -i -o -e'),
  'timeout gtimeout': wrapper('-s --signal -k --kill-after', 'text command'),
  'taskset chrt': wrapper('', 'text command'),
  command: { operands: 'command', when: { '-v -V': { operands: 'text*' } } },
  'time gtime': { operands: 'command', options: { write: '-o --output', text: '-f --format' } },
  'sudo doas': { operands: 'command', options: { text: '-u --user -g --group -p', chdir: '-D --chdir' } },
  su: { operands: 'text*', options: { code: '-c --command' } },
  'env genv': {
    operands: 'command',
    options: { text: '-u --unset', chdir: '-C --chdir', code: '-S --split-string' },
    finish: ({ args }) =>
      args.some(({ role }) => role === 'command' || role === 'code') ? undefined : ENVIRONMENT,
  },
  flock: { operands: 'name command', options: { text: '-w -E', code: '-c --command' } },
  script: { operands: 'write command', options: { code: '-c --command' } },
  'dotenv env-cmd': { operands: 'command', options: { name: '-e -f' } },
  direnv: { subcommands: { exec: { operands: 'name command' } } },
  'xargs gxargs parallel': {
    operands: 'command',
    options: { text: '-I -J -n -P -L -d -s -E -j --max-args --max-procs --delimiter', read: '-a --arg-file' },
    glued: '-i',
    finish: xargs,
  },
  watch: { ...wrapper('-n --interval'), finish: runsJoined },
  'concurrently hyperfine': { operands: 'text*', finish: runsEach },
  'pkill killall': { operands: 'text*', finish: stopsHost },

  'sh bash zsh dash ksh ash fish': {
    interprets: 'shell',
    operands: 'script name*',
    options: { text: '-o -O', name: '--rcfile' },
    when: {
      '-c': { operands: 'code name*' },
      '-s': { operands: 'name*' },
      '-n': { operands: 'name*', interprets: undefined },
    },
  },
  'python pypy py': interpreter(
    { interprets: 'python', options: { text: '-W -X' }, when: { '-m': { operands: 'command' } } },
    '-c',
  ),
  'node nodejs tsx ts-node electron zx': interpreter(
    { interprets: 'js', wholeWords: true, options: { name: '-r --require --import --loader --env-file' } },
    '-e --eval -p --print -pe',
  ),
  ruby: interpreter(
    { interprets: 'ruby', options: { text: '-r -I', chdir: '-C' }, glued: '-i -0 -F', when: IN_PLACE },
    '-e',
  ),
  perl: interpreter(
    { interprets: 'perl', options: { text: '-I' }, glued: '-i -M -m -F -C', when: IN_PLACE },
    '-e -E',
  ),
  php: interpreter({ interprets: 'php', options: { text: '-d -S', name: '-t' } }, '-r'),
};
