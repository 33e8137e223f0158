import type { Worded } from '../../app/contract/message.ts';
import type { TimelineEntry } from '../../app/contract/sessions.ts';
import { defineCommand, SESSION_ARG } from '../command.ts';
import { printLines, toJson, writeOutput } from '../output.ts';
import { timelineLines } from '../text/timeline.ts';

const OPENING = '{"entries":[';

export const log = defineCommand({
  name: 'log',
  summary: "Print a session's audit trail",
  details: 'It holds each dispatch, tool call, gate decision and answer, oldest first.',
  args: SESSION_ARG,
  examples: ['log x_1a2b3c4d | less'],
  exitCodes: { 0: 'printed', 2: 'no such session' },
  method: 'log',
  // A log can be very long, so each batch is printed as it comes, also within the one JSON object.
  async run({ args: [id = ''], flags: { json }, host }) {
    let empty = true;
    const onPush = (entries: Worded<TimelineEntry>[]): Promise<void> | undefined => {
      if (entries.length === 0) return;
      const lead = empty ? OPENING : ',';
      empty = false;
      return json
        ? writeOutput(lead + entries.map(toJson).join(','))
        : printLines(entries.flatMap(timelineLines));
    };
    const session = await host.call('log', { id }, { onPush });
    if (empty)
      return {
        json: { entries: [], ...session },
        text: () => [`Nothing has happened in session ${id} yet.`],
      };
    if (json) await writeOutput(`],${toJson(session).slice(1)}\n`);
    return null;
  },
});
