import { say } from '../../contract/say.ts';
import { Conditions } from '../base/conditions.ts';
import type { Funding } from '../funding/funding.ts';
import type { Gate } from '../gate/gate.ts';
import type { Enclosure } from '../sandbox/enclosure.ts';
import type {
  AgentListener,
  PermissionAsk,
  PermissionReply,
  QuestionAsk,
  QuestionReply,
} from '../zcode/agent-delegate.ts';
import type { AgentEvent } from '../zcode/agent-events.ts';
import type { RawEvent } from '../zcode/protocol.ts';
import type { AttemptControl } from './attempt-control.ts';
import { ConfinedCalls } from './confined-calls.ts';
import { RequestHandler } from './request-handler.ts';
import type { AttemptPort } from './session-port.ts';
import { TurnTracker } from './turn-tracker.ts';
import { UngatedEdits } from './ungated-edits.ts';

interface Options {
  session: AttemptPort;
  control: AttemptControl;
  funding: Funding;
  gate: Gate;
  enclosure: Enclosure | null;
  inputId: string;
  /** ZCode has used a shell other than the sandbox's. */
  onBypass(): void;
  stopTurn(): void;
}

/** Receives all that ZCode says during one attempt, and hands each thing to the part that deals with it. */
export class AttemptListener implements AgentListener {
  readonly tracker: TurnTracker;
  /** Checked again after all that ZCode says. */
  readonly conditions = new Conditions();
  readonly #options: Options;
  readonly #requests: RequestHandler;
  readonly #confined: ConfinedCalls | null;
  readonly #ungated: UngatedEdits;
  readonly #cleanUps: (() => void)[] = [];
  #closed = false;

  constructor(options: Options) {
    const { session, control, funding, gate, enclosure, inputId } = options;
    this.#options = options;
    this.tracker = new TurnTracker(inputId);
    this.#confined = enclosure && new ConfinedCalls(session, control, enclosure, gate);
    this.#requests = new RequestHandler(session, gate, this.#confined, control.signal, funding.keepsRequests);
    this.#ungated = new UngatedEdits(session.journal, gate);
  }

  /** No turn is running, and ZCode waits for no answer. */
  get isQuiet(): boolean {
    return this.tracker.atRest && !this.#requests.hasOpenRequests;
  }

  get #isBeingStopped(): boolean {
    const { control, funding } = this.#options;
    return (
      this.#closed || control.signal.aborted || (funding.ownTurnOnly && this.tracker.running === 'extra')
    );
  }

  whenClosed(...cleanUps: (() => void)[]): void {
    this.#cleanUps.push(...cleanUps);
  }

  /** From here on nothing is allowed. Events are still recorded, for as long as the process lives. */
  close(): void {
    const { session, control } = this.#options;
    this.#closed = true;
    this.conditions.clear();
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.#requests.abandon();
    for (const steerId of this.tracker.undeliveredSteers.keys()) {
      control.warn(say('steer-too-late'));
      session.journal.record({ type: 'executor.steer_failed', steerId, reason: say('turn-ended-first') });
    }
  }

  store(raw: RawEvent): void {
    this.#options.session.journal.recordFromZcode(raw);
  }

  onEvent(event: AgentEvent): void {
    this.tracker.observe(event);
    this.#options.gate.observe(event);
    const bypass = this.#confined?.observe(event);
    const breach = this.#ungated.observe(event) ?? bypass;
    if (breach) this.#options.control.stop({ outcome: 'failed', reason: breach });
    if (bypass) this.#options.onBypass();
    if (event.type === 'request-resolved') this.#requests.abandon(event.zcodeRequestId);
    if (event.type === 'turn-ended') this.#requests.abandon();
    if (event.type === 'turn-started' && this.tracker.running === 'extra') this.#onExtraTurn(event.byZcode);
    this.conditions.recheck();
  }

  async onPermission(ask: PermissionAsk): Promise<PermissionReply | null> {
    if (this.#isBeingStopped) return null;
    this.#ungated.noteRequest(ask.toolCallId);
    return this.#requests.permission(ask).finally(() => this.conditions.recheck());
  }

  async onQuestion(ask: QuestionAsk): Promise<QuestionReply | null> {
    if (this.#isBeingStopped) return null;
    return this.#requests.question(ask).finally(() => this.conditions.recheck());
  }

  tokenFor(providerId: string): string | null {
    return this.#options.funding.tokenFor?.(providerId) ?? null;
  }

  #onExtraTurn(byZcode: boolean): void {
    const { session, control, funding, stopTurn } = this.#options;
    const stopped = this.#isBeingStopped;
    const source = say(byZcode ? 'by-zcode' : 'by-late-steer');
    if (stopped) {
      stopTurn();
      control.warn(say(funding.ownTurnOnly ? 'paid-turn-stopped' : 'further-turn-stopped', { source }));
    }
    const reason = say(stopped ? 'extra-turn-stopped' : 'extra-turn', { source });
    session.journal.record({ type: 'executor.extra_turn', stopped, reason });
  }
}
