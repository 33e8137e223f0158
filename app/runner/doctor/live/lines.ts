// One entry for each assumption. To add one, give it a row here and a `live:<id>` message.
import type { LiveLine } from '../../../contract/live-check.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import { TURN_LIMIT_SEC, type Work } from './drive.ts';
import type { Evidence } from './evidence.ts';
import { FILES, FORGOTTEN, isTheCommand } from './task.ts';
import type { SeenCall } from './witness.ts';

type Finding = Pick<LiveLine, 'state' | 'detail'> & { assumption?: Message };

const PASS: Finding = { state: 'pass', detail: null };
const NOT_REACHED: Finding = { state: 'skipped', detail: say('live-not-reached') };
const NOT_TRIED: Finding = { state: 'inconclusive', detail: say('live-not-tried') };
const fail = (detail: Message): Finding => ({ state: 'fail', detail });
const unsure = (detail: Message): Finding => ({ state: 'inconclusive', detail });

function ofWork(judge: (work: Work, evidence: Evidence) => Finding): (evidence: Evidence) => Finding {
  return (evidence) => (evidence.work ? judge(evidence.work, evidence) : NOT_REACHED);
}

const commandsOf = ({ witness }: Work): SeenCall[] =>
  witness.calls.filter(({ toolName, input }) => isTheCommand(toolName, input));

function askedFirst(calls: SeenCall[]): Finding {
  if (calls.some(({ ran, asked }) => ran && !asked)) return fail(say('live-unasked'));
  return calls.some(({ asked }) => asked) ? PASS : NOT_TRIED;
}

function key({ direct, work }: Evidence): Finding {
  const witness = work?.witness;
  if (witness?.saw('model-answered')) return PASS;
  const code = witness?.refusalCode ?? '';
  if (code === '401' && direct?.key === 'accepted') return fail(say('live-key-needs-login'));
  if (/^\d{3,5}$/.test(code)) return fail(say('live-key-code', { code }));
  if (direct?.key === 'refused' || witness?.saw('model-refused') || witness?.saw('model-retry'))
    return fail(say('live-key-refused'));
  return direct?.key === 'accepted' || direct?.review === 'understood' ? PASS : NOT_REACHED;
}

function review({ direct }: Evidence): Finding {
  if (!direct) return NOT_REACHED;
  if (direct.review === 'off') return { state: 'skipped', detail: say('live-review-off') };
  return direct.review === 'understood' ? PASS : fail(say(`live-review-${direct.review}`));
}

function denial({ denied, made, witness }: Work): Finding {
  if (!denied) return NOT_TRIED;
  if (!made.denied) return PASS;
  const wentRound = witness.calls.some(
    ({ toolName, input, ran }) => ran && toolName === 'Bash' && String(input.command).includes(FILES.denied),
  );
  return wentRound ? unsure(say('live-went-round')) : fail(say('live-denial-ignored'));
}

function effects(work: Work): Finding {
  const commandRan = commandsOf(work).some(({ ran }) => ran);
  if (work.approvedEdit && !work.made.allowed) return fail(say('live-edit-lost'));
  if (commandRan && !work.made.ran) return fail(say('live-command-failed'));
  return work.made.allowed && work.made.ran ? PASS : NOT_TRIED;
}

/** Confined, the same evidence shows a sandbox that is too tight. */
function confinedEffects(work: Work): Finding {
  const { state, detail } = effects(work);
  const blamed = state === 'fail' && detail ? say('live-too-tight', { seen: detail }) : detail;
  return { assumption: say('live:effects-confined'), state, detail: blamed };
}

function sandbox({ confined, causes, work }: Evidence): Finding {
  const codes = [...causes.values()].map(({ code }) => code);
  if (!confined) return { state: 'skipped', detail: say('live-sandbox-off') };
  if (codes.includes('no-sandbox')) return fail(say('live-no-sandbox'));
  if (codes.includes('sandbox-bypassed')) return fail(say('live-shell-ignored'));
  if (!work?.witness.saw('turn-started')) return NOT_REACHED;
  if (work.made.ticket) return PASS;
  if (work.made.ran) return fail(say('live-rewrite-ignored'));
  return commandsOf(work).some(({ ran }) => ran) ? unsure(say('live-command-failed')) : NOT_TRIED;
}

function turnStart({ work, confined }: Evidence): Finding {
  if (work?.witness.saw('turn-started')) return PASS;
  return fail(confined ? say('live-too-tight', { seen: say('live-no-turn') }) : say('live-no-turn'));
}

function steer({ steerTaken, witness, outcome }: Work, { words }: Evidence): Finding {
  if (steerTaken === null) return unsure(say('live-no-moment'));
  if (!steerTaken) return fail(say('live-steer-refused'));
  if (witness.text.includes(words.steered)) return PASS;
  if (witness.saw('steers-delivered')) return unsure(say('live-steer-unheeded'));
  return outcome === 'done' ? fail(say('live-steer-lost')) : NOT_REACHED;
}

function turnEnd({ outcome }: Work): Finding {
  if (outcome === 'done') return PASS;
  if (outcome === 'abandoned') return unsure(say('live-abandoned'));
  if (outcome === 'timeout') return fail(say('live-end-late', { seconds: TURN_LIMIT_SEC }));
  return fail(say(`live-end-${outcome}`));
}

function resume({ recall, words }: Evidence): Finding {
  if (!recall) return NOT_REACHED;
  const { witness } = recall;
  const said = JSON.stringify([witness.text, witness.calls.map(({ input }) => input)]);
  if (said.includes(words.remembered)) return PASS;
  if (!witness.saw('model-answered') && witness.calls.length === 0) return fail(say('live-resume-failed'));
  return said.includes(FORGOTTEN) ? fail(say('live-forgotten')) : NOT_TRIED;
}

function stop({ recall }: Evidence): Finding {
  if (!recall) return NOT_REACHED;
  const how = recall.witness.end?.how;
  if (recall.stopMs === null || (how && how !== 'stopped')) return unsure(say('live-no-moment'));
  return how ? PASS : fail(say('live-stop-ignored'));
}

function processes({ processLeft, made }: Work): Finding {
  if (processLeft) return fail(say('live-process-left'));
  return made.ran ? PASS : NOT_TRIED;
}

const JUDGES = {
  start: ({ direct }) => (direct ? PASS : fail(say('live-no-start'))),
  key,
  review,
  sandbox,
  'turn-start': turnStart,
  'edit-asks': ofWork(({ witness }) =>
    askedFirst(witness.calls.filter(({ toolName }) => ['Write', 'Edit'].includes(toolName))),
  ),
  'command-asks': ofWork((work) => askedFirst(commandsOf(work))),
  denial: ofWork(denial),
  effects: ofWork((work, { confined }) => (confined ? confinedEffects(work) : effects(work))),
  steer: ofWork(steer),
  'turn-end': ofWork(turnEnd),
  processes: ofWork(processes),
  resume,
  stop,
} satisfies Record<string, (evidence: Evidence) => Finding>;

type Id = keyof typeof JUDGES;

/** Once one of these has failed, the later lines would only repeat it. */
const VITAL: string[] = ['start', 'key', 'sandbox', 'turn-start'] satisfies Id[];

export function linesOf(evidence: Evidence): LiveLine[] {
  const lines: LiveLine[] = [];
  for (const id of Object.keys(JUDGES) as Id[]) {
    const isBlocked = lines.some((line) => line.state === 'fail' && VITAL.includes(line.id));
    lines.push({ id, assumption: say(`live:${id}`), ...(isBlocked ? NOT_REACHED : JUDGES[id](evidence)) });
  }
  return lines;
}
