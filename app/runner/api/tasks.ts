import * as closing from '../tasks/close.ts';
import * as opening from '../tasks/open.ts';
import * as reworking from '../tasks/rework.ts';
import type { Handler } from './context.ts';

export const run: Handler<'run'> = async (context, params, caller) =>
  opening.run(context, params, await context.envs.of(caller));

export const rework: Handler<'rework'> = async (context, params, caller) =>
  reworking.rework(
    context,
    context.sessions.get(params.id),
    params,
    await context.envs.of(caller, params.id),
  );

export const land: Handler<'land'> = async (context, params, caller) =>
  closing.land(context, context.sessions.get(params.id), params, await context.envs.of(caller, params.id));

export const discard: Handler<'discard'> = (context, { id }, caller) =>
  closing.discard(context, context.sessions.get(id), () => context.envs.of(caller, id));
