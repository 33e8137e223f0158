import { type ModelActivity, SLOW_START_MS } from '../../app/contract/model-activity.ts';
import { duration } from './format.ts';

/** Why the agent is silent, as of now. */
export function modelText(model: ModelActivity, now = Date.now()): string {
  const silentMs = now - Date.parse(model.since);
  switch (model.state) {
    case 'starting':
      return silentMs < SLOW_START_MS ? 'starting' : `starting, which is slow: ${duration(silentMs)} so far`;
    case 'waiting':
      return `waiting for the model${model.attempt > 1 ? `, try ${model.attempt}` : ''}`;
    case 'retrying': {
      const cause = model.cause === 'rate-limited' ? 'rate-limited' : 'the model call failed';
      const seconds = Math.max(0, Math.ceil((Date.parse(model.retryAt) - now) / 1000));
      return `${cause}, try ${model.attempt} of ${model.maxAttempts} in ${seconds} s`;
    }
  }
}

/** The same for a line that is printed once, when the wait begins. */
export function modelNews(model: ModelActivity): string {
  return modelText(model, Date.parse(model.since));
}
