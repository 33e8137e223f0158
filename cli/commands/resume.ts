import { defineCommand } from '../command.ts';
import { pathOf } from '../input.ts';
import { lines, next } from '../text/format.ts';

export const resume = defineCommand({
  name: 'resume',
  summary: "Go on with all of a repository's interrupted work",
  details: 'Use it after a crash or a restart. Each task is paid for as it was before.',
  flags: { project: { value: 'path', help: 'a folder in the repository (default: the current one)' } },
  examples: ['resume', 'resume --project ~/src/app'],
  exitCodes: { 0: 'resumed, or nothing was interrupted', 2: 'some could not be resumed; the others were' },
  method: 'resumeAll',
  async run({ flags: { project = '.' }, host }) {
    const { resumed, refused, warnings } = await host.call('resumeAll', { project: pathOf(project) });
    const text = (): string[] =>
      resumed.length === 0
        ? [refused.length > 0 ? 'Nothing was resumed.' : 'Nothing is interrupted in this repository.']
        : lines(
            `Resumed ${resumed.join(', ')}.`,
            next([`follow ${resumed.join(' ')} --panel`, 'wait for the first of them']),
          );
    return { json: { resumed, refused }, text, warnings, exitCode: refused.length > 0 ? 2 : 0 };
  },
});
