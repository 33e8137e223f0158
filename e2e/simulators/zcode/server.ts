// The envelope and the request queue.
import { hold, isModern, record, script, violation } from './folder.ts';
import { type Method, PARAMS } from './messages.ts';
import { METHODS } from './methods.ts';
import { isHung, writeFrame } from './output.ts';
import type { Frame, Json } from './records.ts';
import { takeReply } from './reverse.ts';
import { RpcError } from './rpc-error.ts';
import { anything, integer, isJson, leaf, name, object, type Shape, text } from './shape.ts';

const id = leaf('string or int', (value) => typeof value === 'string' || integer(value, '').length === 0);
const error = object({ code: leaf('int', Number.isInteger), message: text }, { data: anything });
/** Not known to exist in 3.12, and fair to try all the same. */
const MODERN_ONLY = ['runtime/capabilities', 'provider/testModelConnectivity'];
const OVERTAKING = ['session/stop', 'workspace/cancelGenerateText'];

const queue: Frame[] = [];
let running = false;

function envelopeOf(value: unknown): Shape {
  if (isJson(value) && 'error' in value) return object({ id, error });
  if (isJson(value) && 'result' in value) return object({ id, result: () => [] });
  return object({ method: name }, { id, params: anything, trace: anything });
}

function refusal(code: number, message: string, about: string): RpcError {
  violation(`${about}: ${message}`);
  return new RpcError(code, message);
}

async function call(method: string, params: Json): Promise<Json> {
  const { errors, holds } = script().faults ?? {};
  const notFound = `Method not found: ${method}`;
  if (!Object.hasOwn(PARAMS, method)) throw refusal(-32601, notFound, method);
  if (MODERN_ONLY.includes(method) && !isModern) throw new RpcError(-32601, notFound);
  const issues = PARAMS[method as Method](params, '').join('; ');
  if (issues) throw refusal(-32602, `Invalid params — ${issues}`, method);
  if (holds?.[method]) await hold(holds[method]);
  const scripted = errors?.[method];
  if (scripted) throw new RpcError(scripted.code, scripted.message, scripted.data);
  return METHODS[method as Method](params as never);
}

async function serve({ id, method = '', params = {} }: Frame): Promise<void> {
  try {
    writeFrame({ id, result: await call(method, params) });
  } catch (thrown) {
    if (!(thrown instanceof RpcError)) throw thrown;
    writeFrame({ id, error: { code: thrown.code, message: thrown.message, data: thrown.data } });
  }
}

function pump(): void {
  for (let next = queue[0]; next; next = queue[0]) {
    const overtakes = OVERTAKING.includes(next.method ?? '');
    if (running && !overtakes) return;
    queue.shift();
    const served = serve(next);
    if (overtakes) continue;
    running = true;
    served.then(() => {
      running = false;
      pump();
    });
  }
}

export function takeLine(line: string): void {
  if (isHung() || line.trim() === '') return;
  if (/[\u0080-\uffff]/.test(line))
    violation('Non-ASCII input must be escaped, or a chunk boundary corrupts it');
  let frame: Frame;
  try {
    frame = JSON.parse(line);
  } catch {
    violation(`Not JSON: ${line.slice(0, 200)}`);
    writeFrame({ id: 'parse-error', error: { code: -32700, message: 'Parse error' } });
    return;
  }
  const issues = envelopeOf(frame)(frame, '');
  if (issues.length > 0) {
    const message = 'Invalid ZCode Protocol message';
    violation(`${message} — ${issues.join('; ')}`);
    writeFrame({ id: 'invalid-message', error: { code: -32600, message, data: { issues } } });
    return;
  }
  record('in', { frame });
  if (frame.method === undefined) takeReply(frame);
  else if (frame.id === undefined) violation(`${frame.method} without an id is ignored`);
  else if (frame.method === 'v4/command' && isModern) serve(frame);
  else {
    queue.push(frame);
    pump();
  }
}
