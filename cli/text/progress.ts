import type { Worded } from '../../app/contract/message.ts';
import type { Progress } from '../../app/contract/results.ts';
import { inline, lines, quote, toolCall } from './format.ts';
import { modelNews } from './model.ts';
import { ticketProgress } from './offpeak.ts';
import { failureLines } from './tasks.ts';

const PREFIX = 'stream: ';

/** Turns pushes into `--stream` text. The agent's words show as they arrive, each line behind a bar. */
export class ProgressText {
  #inLine = false;

  render(progress: Worded<Progress>): string {
    switch (progress.type) {
      case 'following':
        return '';
      case 'text':
        return progress.delta.replace(/([^\n]*)(\n|$)/g, (piece, words: string, end: string) => {
          if (piece === '') return '';
          const start = this.#inLine ? '' : `${PREFIX}│ `;
          this.#inLine = end === '';
          return start + inline(words) + end;
        });
      case 'tool':
        return `${this.endLine()}${PREFIX}${inline(toolCall(progress))}\n`;
      case 'model':
        return `${this.endLine()}${PREFIX}${modelNews(progress.model)}\n`;
      case 'step':
        return `${this.endLine()}${PREFIX}${progress.step}\n`;
      case 'round': {
        const { round, maxRounds, failure } = progress;
        const all = lines(
          failure && ['It did not pass:', ...quote(failure.reason), ...failureLines(failure)],
          `Round ${round} of ${maxRounds}${failure ? ': that failure goes back to the agent' : ''}`,
        );
        return this.endLine() + all.map((line) => `${PREFIX}${line}\n`).join('');
      }
      case 'offpeak':
        return `${this.endLine()}${PREFIX}off-peak ${ticketProgress(progress.offpeak)}\n`;
    }
  }

  endLine(): string {
    const end = this.#inLine ? '\n' : '';
    this.#inLine = false;
    return end;
  }
}
