import { defineCommand, SESSION_ARG } from '../command.ts';
import { note, toJson, writeOutput } from '../output.ts';
import { diffNotes, statLines } from '../text/verify.ts';

export const diff = defineCommand({
  name: 'diff',
  summary: "Print a session's work as a patch",
  details:
    'Files that steer tools come first. What was merged in from the base is left out. It also works once the worktree is gone.',
  args: SESSION_ARG,
  flags: {
    stat: { help: 'list the files and their line counts instead' },
    sinceLast: { help: 'only what the latest dispatch changed' },
  },
  examples: ['diff x_1a2b3c4d', 'diff x_1a2b3c4d --since-last --stat'],
  exitCodes: { 0: 'printed', 2: 'no such session, or its repository is gone' },
  method: 'diff',
  // A patch can be very long, so each piece is printed as it comes, also within the one JSON object.
  async run({ args: [id = ''], flags: { json, stat, sinceLast }, host }) {
    let empty = true;
    const onPush = (text: string): Promise<void> => {
      const lead = empty ? '{"patch":"' : '';
      empty = false;
      return writeOutput(json ? lead + toJson(text).slice(1, -1) : text);
    };
    const listing = await host.call('diff', { id, sinceLast, patch: !stat }, { onPush });
    const { warnings } = listing;
    if (empty)
      return { json: stat ? listing : { patch: '', ...listing }, text: () => statLines(listing), warnings };
    if (json) await writeOutput(`",${toJson(listing).slice(1)}\n`);
    else for (const text of [...warnings, ...diffNotes(listing)]) await note('warning', text);
    return null;
  },
});
